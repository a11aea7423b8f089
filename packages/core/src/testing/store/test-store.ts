import { randomBytes } from "node:crypto";
import type { Clock } from "../../contracts/clock.js";
import type { Store } from "../../contracts/store/store.js";
import { manualClock } from "../manual-clock.js";
import { admissionCases } from "./admission-cases.js";
import { claimCases } from "./claim-cases.js";
import {
  conversationCases,
  conversationMaintenanceCases,
  feedbackCases,
  feedbackMaintenanceCases,
} from "./conversation-cases.js";
import { countCases } from "./count-cases.js";
import { historyCases, historyMaintenanceCases } from "./history-cases.js";
import { leaseCases } from "./lease-cases.js";
import { maintenanceCases } from "./maintenance-cases.js";
import { resultCases } from "./result-cases.js";
import { reviewCases, reviewMaintenanceCases, takingBackCases } from "./review-cases.js";
import { type Cases, START } from "./samples.js";
import { stateCases } from "./state-cases.js";
import { textCases } from "./text-cases.js";

/** Constructs a store. As the contract demands, that opens nothing. */
export type OpenStore = (context: {
  /** The store must tell the time by this clock. */
  readonly clock: Clock;
  /**
   * New for each test, and safe as the name of a file or a schema. Calls with the same name must
   * give handles on the same data, as two processes would have.
   */
  readonly name: string;
}) => Store;

const newName = (): string => `spotcheck_test_${randomBytes(6).toString("hex")}`;

/**
 * Registers the tests that every `Store` must pass, and those of each capability that it has.
 * `it` is the function of that name from node:test, Vitest, Jest or Mocha.
 */
export function testStore(
  it: (title: string, test: () => Promise<void>) => unknown,
  open: OpenStore,
): void {
  const { maintenance, review, history, conversations, feedback } = open({
    clock: manualClock(START),
    name: newName(),
  });
  const groups: Record<string, Cases<Required<Store>> | undefined> = {
    admission: admissionCases,
    claims: claimCases,
    leases: leaseCases,
    results: resultCases,
    state: stateCases,
    counts: countCases,
    text: textCases,
    maintenance: maintenance && maintenanceCases,
    review: review && reviewCases,
    "review with maintenance": review && maintenance && reviewMaintenanceCases,
    "taking back": review?.deleteLabel && review.deleteTestSetEntry && takingBackCases,
    conversations: conversations && conversationCases,
    "conversations with maintenance": conversations && maintenance && conversationMaintenanceCases,
    feedback: feedback && feedbackCases,
    "feedback with maintenance": feedback && maintenance && feedbackMaintenanceCases,
    history: history && historyCases,
    "history with maintenance": history && maintenance && historyMaintenanceCases,
  };
  for (const [group, cases = {}] of Object.entries(groups)) {
    for (const [title, test] of Object.entries(cases)) {
      it(`${group}: ${title}`, async () => {
        const context = { clock: manualClock(START), name: newName() };
        const store = open(context) as Required<Store>;
        const other = open(context) as Required<Store>;
        try {
          await test({ store, other, clock: context.clock });
        } finally {
          await Promise.all([store.close(), other.close()]);
        }
      });
    }
  }
}
