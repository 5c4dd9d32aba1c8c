import { fields, object } from "./check.js";
import { type ShapeInput, writeShape } from "./descriptions/shape.js";
import { invalid, isList } from "./error.js";
import { type Handle, own } from "./handle.js";
import type { Body, Target } from "./interfaces.js";
import type { Link } from "./link.js";
import type { Dim, RotationLike, VectorInput } from "./math.js";
import type { Reader } from "./reader.js";
import type { Registry } from "./registry.js";
import { readHit, readTarget, skipHit } from "./reports.js";
import type { Writer } from "./writer.js";

/** Narrows a query. By default it finds solids on every layer. */
export interface Filter<D extends Dim, Data = unknown> {
  /** Finds only what has a layer in the mask. The targets' own masks play no part. */
  mask?: number;
  /** Finds triggers too. */
  triggers?: boolean;
  /** Leaves out what only touches. */
  skip_touching?: boolean;
  /** Leaves out a body, or several. */
  exclude?: Body<D> | readonly Body<D>[];
  /** Finds only what it accepts. It may be asked about things that are not hit, in any order, and may only read. */
  filter?: (target: Target<D, Data>) => boolean;
}

/** A filter for the queries that measure a distance. */
export interface Reach<D extends Dim, Data = unknown> extends Filter<D, Data> {
  /** Looks no farther than this, in world units. Default unbounded. */
  max?: number;
  /** Skips whatever the query starts inside. */
  skip_inside?: boolean;
  /** Passes one-way things as a body would. By default they are solid from every side. */
  one_way?: boolean;
}

/** A ray. */
export interface RayQuery<D extends Dim, Data = unknown> extends Reach<D, Data> {
  from: VectorInput<D>;
  /** Of any length but zero. */
  dir: VectorInput<D>;
}

/** A ray from one point to another, which may be the same. */
export interface SightQuery<D extends Dim, Data = unknown> extends Reach<D, Data> {
  from: VectorInput<D>;
  to: VectorInput<D>;
}

/** A shape that moves in a straight line. */
export interface CastQuery<D extends Dim, Data = unknown> extends RayQuery<D, Data> {
  shape: ShapeInput<D>;
  rotation?: RotationLike<D>;
}

/** A point. */
export interface PointQuery<D extends Dim, Data = unknown> extends Filter<D, Data> {
  at: VectorInput<D>;
  /** Gives hits, with a `depth` and a `normal` each, in place of targets. */
  details?: boolean;
}

/** A shape at a place. */
export interface OverlapQuery<D extends Dim, Data = unknown> extends PointQuery<D, Data> {
  shape: ShapeInput<D>;
  rotation?: RotationLike<D>;
}

/** A point to search from. */
export interface NearestQuery<D extends Dim, Data = unknown> extends Reach<D, Data> {
  at: VectorInput<D>;
}

const FILTER = ["mask", "triggers", "skip_touching", "exclude", "filter"] as const;
const REACH = [...FILTER, "max", "skip_inside", "one_way"] as const;
const rayFields = fields("a ray", ["from", "dir", ...REACH]);
const sightFields = fields("a ray with `to`", ["from", "to", ...REACH]);
const castFields = fields("a cast", ["shape", "from", "rotation", "dir", ...REACH]);
const overlapFields = fields("an overlap query", ["shape", "at", "rotation", "details", ...FILTER]);
const pointFields = fields("a point query", ["at", "details", ...FILTER]);
const nearestFields = fields("a nearest query", ["at", ...REACH]);

type Options = Partial<Record<(typeof REACH)[number], unknown>>;

function writeRay(writer: Writer, query: unknown): Options {
  const given = rayFields(query);
  writer.vector(given.from, "from").vector(given.dir, "dir");
  return given;
}

/** Each writes a query's own arguments, and returns its options. */
const WRITERS = {
  ray: writeRay,
  ray_all: writeRay,
  ray_to(writer: Writer, query: unknown): Options {
    const given = sightFields(query);
    writer.vector(given.from, "from").vector(given.to, "to");
    return given;
  },
  cast(writer: Writer, query: unknown): Options {
    const given = castFields(query);
    writeShape(writer, given.shape).pose(given.from, "from", given.rotation).vector(given.dir, "dir");
    return given;
  },
  overlap(writer: Writer, query: unknown): Options {
    const given = overlapFields(query);
    writeShape(writer, given.shape).pose(given.at, "at", given.rotation);
    return given;
  },
  point(writer: Writer, query: unknown): Options {
    const given = pointFields(query);
    writer.vector(given.at, "at");
    return given;
  },
  nearest(writer: Writer, query: unknown): Options {
    const given = nearestFields(query);
    writer.vector(given.at, "at");
    return given;
  },
};

/** @internal */
export function runQuery<D extends Dim>(
  registry: Registry<D>,
  method: keyof typeof WRITERS,
  query: unknown,
): Reader<D> {
  const { link } = registry;
  const args = link.args();
  const { mask, max, triggers, skip_inside, skip_touching, one_way, exclude, filter } = WRITERS[method](args, query);
  if (args.given(mask)) args.bits(mask, "mask");
  if (args.given(max)) args.number(max, "max");
  args.flag(triggers ?? false, "triggers").flag(skip_inside ?? false, "skip_inside");
  args.flag(skip_touching ?? false, "skip_touching").flag(one_way ?? false, "one_way");
  if (exclude == null) args.push(0);
  else writeExcluded(link, args, isList(exclude) ? exclude : [exclude]);
  if (filter == null) return link.ask(method, args);
  if (typeof filter !== "function") throw invalid("filter", "a function", filter);

  const predicate = new Predicate(registry, filter as (target: Target<D>) => unknown);
  link.filtering++;
  try {
    const reply = link.ask(method, args, predicate);
    if (predicate.failure) throw predicate.failure.thrown;
    return reply;
  } finally {
    link.filtering--;
  }
}

/** @internal Runs a query that lists what is at a place. */
export function findAt<D extends Dim>(registry: Registry<D>, method: "overlap" | "point", query: unknown): Target<D>[] {
  const details = object(query, "a query").details ?? false;
  if (typeof details !== "boolean") throw invalid("details", "true or false", details);
  const reply = runQuery(registry, method, query);
  return reply.list(() => {
    const depth = reply.number();
    if (details) return Object.assign(readHit(registry, reply), { depth });
    const target = readTarget(registry, reply);
    skipHit(reply);
    return target;
  });
}

/** A removed body is allowed: a bullet may outlive the shooter that it leaves out. */
function writeExcluded<D extends Dim>(link: Link<D>, args: Writer, bodies: ArrayLike<unknown>): void {
  const handles = Array.from(bodies, (body) => own(link, body, "each of exclude", "body"));
  args.list(
    handles.filter((body) => body.alive),
    "exclude",
    (body) => (body as Handle<D>).args(args),
  );
}

/** A user's filter, as the engine calls it. What it throws is held until the engine has returned. */
class Predicate<D extends Dim> {
  failure: { thrown: unknown } | null = null;

  constructor(
    private readonly registry: Registry<D>,
    private readonly filter: (target: Target<D>) => unknown,
  ) {}

  accepts(address: number): boolean {
    const { registry, filter } = this;
    const { link } = registry;
    try {
      // After a failure, the first hit ends the query.
      return this.failure !== null || Boolean(filter(readTarget(registry, link.wire.reply(address))));
    } catch (thrown) {
      this.failure = { thrown };
      return true;
    } finally {
      link.wire.protectReader();
    }
  }
}
