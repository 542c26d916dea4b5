import { apiOf } from "../../electron/engine/api.ts";
import { Discovery } from "../../electron/engine/discovery/discovery.ts";
import { EXPORTERS } from "../../electron/engine/exports/exporters.ts";
import { ExportJob } from "../../electron/engine/exports/job.ts";
import type { Session } from "../../electron/engine/session.ts";
import { completionsAt } from "../../shared/query/complete.ts";
import { SEVERITIES } from "../../shared/rules/rule.ts";

const ALL = 10_000;

/** Asks the window's protocol all that it can say of a source. Each answer is kept with its method's name. */
export async function askEverything(session: Session, source: number) {
  const api = apiOf(session, new Discovery(session.engine));
  const answers: [string, unknown][] = [];
  const ask = async (method: string, ...args: unknown[]) => {
    const answer = await api[method](...args);
    answers.push([method, answer]);
    return answer;
  };
  const view = { sources: [source], query: "" };
  await session.findings.diagnose(source);
  await session.timelines.view(view).search.update();
  const { fields } = await ask("vocabulary", source);
  const paths = fields.map(({ path }) => path);
  answers.push(["completions", ["", ...paths].map((path) => completionsAt(`${path}:`, path.length + 1, fields))]);
  const { items: rows } = await ask("timeline", view, 0, ALL, paths.slice(0, 30));
  for (const method of ["histogram", "fields", "insights"]) await ask(method, view);
  await ask("sources");
  await ask("lastEvents", [source]);
  await ask("originalLines", view, 0, ALL);
  await ask("goTo", view, { source, line: 2 });
  await ask("matchesIn", "/a/", ["a"]);
  await ask("nextMatch", view, "a", 0, 1);
  await ask("find", view, "a", 0);
  for (const { ref } of rows) {
    await ask("event", ref);
    await ask("positionOf", view, ref);
    await ask("anchored", [{ ...(await ask("anchorOf", ref)), source }]);
    const step = await ask("stepOf", ref);
    if (step) await ask("overlay", step, ref, 1);
  }
  const { items: conversations } = await ask("conversations", source, 0, ALL);
  for (const { ref } of conversations) {
    const { steps } = await ask("trace", ref);
    await ask("stepRows", ref, [...steps]);
    await ask("messages", ref, 0, ALL);
    await ask("findSteps", ref, "a");
    await ask("overlay", ref, null, 1);
    await ask("seekOverlay", ref, { position: 0, change: 1 });
    await ask("compare", { source }, ref);
    await ask("bundleForModel", ref);
    for (const step of steps)
      for (const method of ["step", "eventOf", "messagePosition", "openLinkedFile"])
        await ask(method, { ...ref, step });
  }
  const findings = await ask("findings", source, SEVERITIES, ALL);
  if (findings.error) throw new Error(findings.error);
  for (const { rule, evidence } of findings.items) await ask("bundleForModel", { source, rule, evidence: evidence[0] });

  const exported: [string, string][] = [];
  for (const { id: as, of } of await ask("exportChoices", source)) {
    const subjects = of === "conversation" ? conversations : [{}, ...conversations.slice(0, 1)];
    for (const { ref: conversation } of subjects) {
      await ask("prepareExport", { as, view, conversation });
      await ask("exportStatus");
      await ask("cancelExport");
      const job = new ExportJob(session, { as, view, conversation }, EXPORTERS[as]);
      await job.deliver(async (text) => void exported.push([as, `${Buffer.concat(await Array.fromAsync(text))}`]));
      if (job.status.error) throw new Error(`${as}: ${job.status.error}`);
    }
  }
  return { answers, exported, unasked: Object.keys(api).filter((name) => !answers.some(([asked]) => asked === name)) };
}
