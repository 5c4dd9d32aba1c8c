import { JostleError, messageOf } from "./error.js";
import type { Dim } from "./math.js";
import type { Registry } from "./registry.js";
import { readEvent } from "./reports.js";
import { PHASES } from "./subscriptions.js";

/** Brings a step's events to the handlers. */
export class Delivery<D extends Dim> {
  private state: "idle" | "delivering" | "interrupted" = "idle";

  constructor(private readonly registry: Registry<D>) {}

  mustNotBeDelivering(): void {
    if (this.state === "idle") return;
    throw new JostleError("state", "a handler cannot step its own world: step again after this step has returned");
  }

  /** Drops the rest of the step's events, if they are being delivered. */
  interrupt(): void {
    if (this.state === "delivering") this.state = "interrupted";
  }

  deliver(): void {
    const { worldPhases, bodyPhases } = this.registry.subscriptions;
    if (worldPhases === 0 && bodyPhases === 0) return;
    const errors: unknown[] = [];
    this.state = "delivering";
    try {
      while (this.state === "delivering" && this.deliverNext(errors));
    } finally {
      this.state = "idle";
    }
    if (errors.length === 0) return;
    const who = errors.length === 1 ? "a handler" : `${errors.length} handlers`;
    throw new AggregateError(errors, `${who} threw, and the step is complete: ${messageOf(errors[0])}`);
  }

  private deliverNext(errors: unknown[]): boolean {
    const { link, subscriptions } = this.registry;
    const reply = link.change("next_event", link.args().push(subscriptions.worldPhases).push(subscriptions.bodyPhases));
    if (!reply.flag()) return false;
    const contact = readEvent(this.registry, reply);
    const event = PHASES.indexOf(contact.phase) + ("cell" in contact ? PHASES.length : 0);
    // A handler added during this event first hears the next.
    const { made } = subscriptions;
    for (const subject of [contact.collider, contact.self, subscriptions]) {
      if (!subject.subscriptions) continue;
      const hearing = [...subject.subscriptions].filter((each) => each.event === event && each.subject === subject);
      // Those that a restore brought back were added again out of turn.
      for (const { handler, order, state } of inOrder(hearing)) {
        if (state !== "active" || order >= made || this.state !== "delivering") continue;
        try {
          handler(contact);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    return true;
  }
}

function inOrder<T extends { order: number }>(subscriptions: T[]): T[] {
  return subscriptions.length > 1 ? subscriptions.sort((a, b) => a.order - b.order) : subscriptions;
}
