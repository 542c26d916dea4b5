import { asList, asText } from "../../../model/json.ts";
import { StepKind } from "../../../model/step.ts";
import { rowsOfKind } from "../../../rules/lookup.ts";
import type { Rule } from "../../../rules/rule.ts";

/** The names that built-in blocks use, which a renaming bug once put in place of a block's own. */
const CATALOGUE_PROPS = ["title", "q", "a", "quote"];
const VISUAL_PROP =
  /colou?r|background|gradient|border|shadow|font|style|size|width|height|margin|padding|spacing|align|radius|opacity|animat|layout|theme|bold|italic|^bg/i;

/** More than a request has, unless its id is used over and over. */
const MAX_PHASES = 100;

function adviceFor(prop: string, block: string): string {
  if (CATALOGUE_PROPS.includes(prop))
    return `${prop} is a built-in block's name for a prop, put in place of ${block}'s own. Update past 0.3.2, check that the prop is declared, and set CHAT_ADAPTIVE_SCHEMA_CONTEXT=1.`;
  if (VISUAL_PROP.test(prop))
    return `The model invented a visual prop: ${block} has no such ability. Add it to the block, or have the planner say that it cannot be done.`;
  return `Check whether ${block} should declare ${prop}, or has it under another name.`;
}

export const propStripped: Rule = {
  id: "prop_stripped",
  title: "Prop stripped",
  severity: "warn",
  *find(source) {
    for (const row of rowsOfKind(source.index, "prop stripped")) {
      const { blockType, propName } = source.fields(row);
      yield { row, key: `${asText(blockType)}.${asText(propName)}` };
    }
  },
  describe({ step: request, fields: { blockType, propName, allowedProps } }) {
    const allowed = asList(allowedProps).map(asText).join(", ");
    const phases = request.kind === StepKind.Request ? request.children().slice(0, MAX_PHASES) : undefined;
    const rows = phases ? [request.last, ...phases.map(({ first }) => first)] : [];
    const hadNoContracts = rows.some(({ contractBlockCount }) => contractBlockCount === 0);
    return {
      message: [
        `The planner set ${asText(propName)} on a ${asText(blockType)} block, which has no such prop, so that part of the edit was dropped.`,
        allowed && `It allows ${allowed}.`,
        hadNoContracts && "The model was sent no block contracts.",
      ]
        .filter(Boolean)
        .join(" "),
      next: adviceFor(asText(propName), asText(blockType)),
    };
  },
};
