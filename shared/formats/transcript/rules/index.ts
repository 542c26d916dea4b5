import { longTool } from "../../../rules/long-tool.ts";
import { brokenLink } from "./broken-link.ts";
import { modelError } from "./model-error.ts";
import { outputCut } from "./output-cut.ts";
import { stepFailed } from "./step-failed.ts";

export const rules = [modelError, outputCut, stepFailed, longTool, brokenLink];
