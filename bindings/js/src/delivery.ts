import { JostleError, messageOf } from "./error.js";
import type { CellContact, Contact } from "./interfaces.js";
import type { Dim, Vector } from "./math.js";
import type { Registry } from "./registry.js";
import { readEvent } from "./reports.js";
import { type Party, PHASES, type Subscription } from "./subscriptions.js";

type Event<D extends Dim> = Contact<D> | CellContact<D>;

/** Brings a step's events to the handlers. */
export class Delivery<D extends Dim> {
  private state: "idle" | "delivering" | "interrupted" = "idle";

  constructor(private readonly registry: Registry<D>) {}

  mustNotBeDelivering(): void {
    if (this.state === "idle") return;
    throw new JostleError("state", "a handler cannot step its own world: step again after this step has returned");
  }

  /** Drops the rest of the step's events, if they are being delivered, and the removals that wait for them. */
  interrupt(): void {
    if (this.state === "idle") return;
    this.state = "interrupted";
    this.registry.link.waiting?.clear();
    this.registry.link.remains = null;
  }

  deliver(): void {
    const { link, subscriptions } = this.registry;
    if (subscriptions.worldPhases === 0 && subscriptions.bodyPhases === 0) return;
    const errors: unknown[] = [];
    const waiting = (link.waiting = new Set<{ remove(): void }>());
    this.state = "delivering";
    try {
      for (let previous = null, event; this.state === "delivering" && (event = this.next()); previous = event) {
        this.tell(event, previous, errors);
      }
    } finally {
      this.state = "idle";
      link.waiting = null;
    }
    for (const handle of waiting) handle.remove();
    if (errors.length === 0) return;
    const who = errors.length === 1 ? "a handler" : `${errors.length} handlers`;
    throw new AggregateError(errors, `${who} threw, and the step is complete: ${messageOf(errors[0])}`);
  }

  private next(): Event<D> | null {
    const { link, subscriptions } = this.registry;
    const reply = link.change("next_event", link.args().push(subscriptions.worldPhases).push(subscriptions.bodyPhases));
    return reply.flag() ? readEvent(this.registry, reply) : null;
  }

  private tell(event: Event<D>, previous: Event<D> | null, errors: unknown[]): void {
    const { link, subscriptions } = this.registry;
    const name = PHASES.indexOf(event.phase) + ("cell" in event ? PHASES.length : 0);
    // Listed ahead, so a handler that is added during this event first hears the next.
    const hearing = [...hearers(event.collider, name), ...hearers(event.self, name), ...hearers(subscriptions, name)];
    link.remains = hearing.length > 1 ? new Map() : null;
    for (const { handler, layers, state } of hearing) {
      if (state !== "active" || this.state !== "delivering") continue;
      const heard = layers ? this.asPair(event, previous, layers) : event;
      try {
        if (heard) handler(heard);
      } catch (error) {
        errors.push(error);
      }
    }
    link.remains = null;
  }

  /**
   * The event as the side on the first layers sees it. It is taken from the side that hears first, since a handler may
   * remove a body before the other side's turn.
   */
  private asPair(event: Event<D>, previous: Event<D> | null, [first, second]: readonly number[]): Event<D> | null {
    // An exit goes by the layers of the step before: a change of layer may be what ended the contact.
    const step = this.registry.steps - (event.phase === "exit" ? 1 : 0);
    const own = event.collider.layerAt(step);
    if ("cell" in event) return own & first && event.layer & second ? event : null;
    if (previous && isOtherSide(event, previous)) return null;
    const other = event.otherCollider.layerAt(step);
    if (own & first && other & second) return event;
    return other & first && own & second ? reversed(event) : null;
  }
}

function hearers(subject: Party, name: number): Subscription[] {
  if (!subject.subscriptions) return [];
  const hearing = [...subject.subscriptions].filter((each) => each.event === name && each.subject === subject);
  // Those that a restore brought back were added again out of turn.
  return hearing.length > 1 ? hearing.sort((a, b) => a.order - b.order) : hearing;
}

function isOtherSide<D extends Dim>(event: Contact<D>, previous: Event<D>): boolean {
  if ("cell" in previous || previous.phase !== event.phase) return false;
  return previous.collider === event.otherCollider && previous.otherCollider === event.collider;
}

function reversed<D extends Dim>(contact: Contact<D>): Contact<D> {
  const { self, collider, other, otherCollider } = contact;
  const normal = contact.normal.map((axis) => 0 - axis) as Vector<D>;
  return { ...contact, self: other, collider: otherCollider, other: self, otherCollider: collider, normal };
}
