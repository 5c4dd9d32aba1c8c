import { choice } from "./check.js";
import { invalid, JostleError, messageOf } from "./error.js";
import { Handle } from "./handle.js";
import type { Link } from "./link.js";
import type { Dim } from "./math.js";
import { type CellContact, type Contact, PHASES, readEvent } from "./reports.js";

/** What the handler of each event is given. */
export interface Events<D extends Dim> {
  /** Two colliders began to touch. */
  enter: Contact<D>;
  /** They touched at the last step too. */
  stay: Contact<D>;
  /** They are now apart, filtered out, disabled or removed. */
  exit: Contact<D>;
  /** A collider began to touch a terrain's cell. */
  cellenter: CellContact<D>;
  /** It touched that cell at the last step too. */
  cellstay: CellContact<D>;
  /** It left that cell. */
  cellexit: CellContact<D>;
}

/** Cancels a handler. Calling it again does nothing. */
export type Unsubscribe = () => void;

/** In the order of `PHASES`, twice. */
const NAMES = ["enter", "stay", "exit", "cellenter", "cellstay", "cellexit"];

/** The world, or a handle. */
interface Party<D extends Dim> {
  alive: boolean;
  subscriptions: Set<Subscription<D>> | null;
}

/** @internal */
export interface Subscription<D extends Dim> {
  /** The event's place in `NAMES`. */
  readonly event: number;
  readonly handler: (contact: Contact<D> | CellContact<D>) => void;
  readonly subject: Party<D>;
  readonly owner: Party<D>;
  /** The index of the body that hears it, or -1 for the world. */
  readonly body: number;
  readonly order: number;
  state: "active" | "suspended" | "cancelled";
}

/** @internal A world's subscriptions, and the delivery of a step's events to them. */
export class Handlers<D extends Dim> implements Party<D> {
  readonly alive = true;
  subscriptions: Set<Subscription<D>> | null = null;
  private made = 0;
  /** Active subscriptions by phase, so that the engine builds no event that nobody hears. */
  private readonly onWorld = [0, 0, 0];
  private readonly onBodies = [0, 0, 0];
  /** Active subscriptions by body index. */
  private readonly watchers = new Map<number, number>();
  private state: "idle" | "delivering" | "interrupted" = "idle";

  constructor(private readonly link: Link<D>) {}

  on(subject: Party<D>, body: number, name: unknown, handler: unknown, owner: unknown): Unsubscribe {
    this.link.mutableEngine();
    const event = choice(name, "the event's name", NAMES);
    if (typeof handler !== "function") throw invalid("a handler", "a function", handler);
    const subscription: Subscription<D> = {
      event,
      handler: handler as Subscription<D>["handler"],
      subject,
      owner: owner == null ? subject : this.checkOwner(owner),
      body,
      order: this.made++,
      state: "suspended",
    };
    this.attach(subscription);
    return () => {
      if (!this.link.disposed) this.link.mutableEngine();
      this.setState(subscription, "cancelled");
      subscription.subject.subscriptions?.delete(subscription);
      subscription.owner.subscriptions?.delete(subscription);
    };
  }

  /** Stops the handlers of a removed thing. It alone still holds them, in case a restore brings it back. */
  suspend(removed: Party<D>): void {
    if (!removed.subscriptions) return;
    for (const subscription of removed.subscriptions) {
      this.setState(subscription, "suspended");
      const other = subscription.subject === removed ? subscription.owner : subscription.subject;
      if (other.alive) other.subscriptions?.delete(subscription);
    }
  }

  resume(restored: Party<D>): void {
    if (!restored.subscriptions) return;
    for (const subscription of restored.subscriptions)
      if (subscription.state === "suspended") this.attach(subscription);
  }

  mustNotBeDelivering(): void {
    if (this.state === "idle") return;
    throw new JostleError("state", "a handler cannot step its own world: step again after this step has returned");
  }

  /** Drops the rest of the step's events, if they are being delivered. */
  interrupt(): void {
    if (this.state === "delivering") this.state = "interrupted";
  }

  deliver(): void {
    if (heardPhases(this.onWorld) === 0 && heardPhases(this.onBodies) === 0) return;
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
    const { link } = this;
    const reply = link.change(
      "next_event",
      link.args().push(heardPhases(this.onWorld)).push(heardPhases(this.onBodies)),
    );
    if (!reply.flag()) return false;
    const contact = readEvent(link, reply);
    const event = PHASES.indexOf(contact.phase) + ("cell" in contact ? PHASES.length : 0);
    // A handler added during this event first hears the next.
    const made = this.made;
    for (const subject of [contact.collider, contact.self, this]) {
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

  private checkOwner(owner: unknown): Handle<D> {
    const handle = this.link.own<Handle<D>>(owner, Handle, "a handler's owner", "a body, a collider or a terrain");
    handle.mustBeAlive();
    return handle;
  }

  private attach(subscription: Subscription<D>): void {
    const { subject, owner } = subscription;
    (subject.subscriptions ??= new Set()).add(subscription);
    (owner.subscriptions ??= new Set()).add(subscription);
    if (subject.alive && owner.alive) this.setState(subscription, "active");
  }

  private setState(subscription: Subscription<D>, state: Subscription<D>["state"]): void {
    const { body, event } = subscription;
    const change = Number(state === "active") - Number(subscription.state === "active");
    subscription.state = state;
    if (change === 0 || this.link.disposed) return;
    (body < 0 ? this.onWorld : this.onBodies)[event % PHASES.length] += change;
    if (body < 0) return;
    const count = (this.watchers.get(body) ?? 0) + change;
    if (count > 0) this.watchers.set(body, count);
    else this.watchers.delete(body);
    this.link.change("watch", this.link.args().push(body).push(count));
  }
}

function inOrder<T extends { order: number }>(subscriptions: T[]): T[] {
  return subscriptions.length > 1 ? subscriptions.sort((a, b) => a.order - b.order) : subscriptions;
}

function heardPhases(counts: number[]): number {
  return (counts[0] > 0 ? 1 : 0) | (counts[1] > 0 ? 2 : 0) | (counts[2] > 0 ? 4 : 0);
}
