import type { EventIndex } from "../model/event-index.ts";
import type { Fields } from "../model/json.ts";
import type { SourceReader } from "../model/step-view.ts";
import type { Row } from "../model/tables.ts";
import type { Work } from "../model/work.ts";
import type { PromptTally, RegressionCase, Review } from "./review.ts";
import type { StepTest } from "./scope.ts";

/** Where a producer says which model it uses. */
export interface ModelRecords {
  rows(index: EventIndex): Row[];
  /** In the order of their use: a record of a switch gives the model before it, then the one after. */
  namesAt(source: SourceReader, row: Row): string[];
}

/** What the common model cannot tell about one producer. */
export interface FormatInsights {
  /** What went wrong, by a record that ends no step with an error of its own, where the usual fields do not say. */
  causeIn?(fields: Fields): string | undefined;
  models?: ModelRecords;
  /** The phases in which it waits for a model. */
  modelPhases?: readonly string[];
  review?(source: SourceReader, counts?: StepTest): Work<Review>;
  regressionCases?(source: SourceReader, counts: StepTest): RegressionCase[];
  everyPrompt?(source: SourceReader, counts?: StepTest): Work<PromptTally[]>;
}
