// Random calls on every part of the API, with arguments that are now and then hostile.

const NUMBERS = [NaN, Infinity, -Infinity, 0, -0, -1, 1e-40, 1e-7, 0.5, 1e9, -1e9, 1e12, 1e30, 2 ** 31, 2 ** 53, 1e300];
const circular = {};
circular.self = circular;
const STRANGERS = [undefined, null, "1", "\ud800", true, 1n, Symbol("s"), [], {}, [[]], () => 1, circular];
STRANGERS.push(Object.create(null), Object.create(Object.create(null)), new Array(3), new DataView(new ArrayBuffer(8)));

/** Returns functions that each make one random call on the world. */
export function callsOn(world, api, random) {
  const { dim } = api;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const chance = (share) => random() < share;
  const maybe = (make, share = 0.3) => (chance(share) ? make() : undefined);
  const between = (low, high) => low + random() * (high - low);
  const times = (count, make) => Array.from({ length: count }, make);

  /** A copy of a good value with one part of it, at any depth, spoiled. */
  const spoiled = (value) => {
    const isPlain = Array.isArray(value) || value?.constructor === Object;
    const keys = isPlain ? Object.keys(value).filter((key) => value[key] !== undefined) : [];
    if (keys.length === 0 || chance(0.1))
      return typeof value === "number" && chance(0.85) ? pick(NUMBERS) : pick(STRANGERS);
    const key = pick(keys);
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: spoiled(value[key]) });
  };
  const given = (value) => (chance(0.2) ? spoiled(value) : value);

  const vector = (reach = 4) => times(dim, () => between(-reach, reach));
  const cell = () => vector().map(Math.floor);
  const size = () => between(0.2, 2);
  const rotation = () => (dim === 2 ? between(-4, 4) : times(4, () => between(-1, 1)));
  const bits = () => pick([1, 2, 3, -1]);
  const response = () => pick(["solid", "solid", "trigger"]);
  const points = () => times(5, () => vector(1));
  const shape = () =>
    pick([
      () => ({ ball: size() }),
      () => ({ box: times(dim, size) }),
      () => ({ capsule: { radius: 0.4, height: 1 + size() } }),
      () => ({ convex: points() }),
      () => (dim === 2 ? { polygon: points() } : { cylinder: { radius: size(), height: size() } }),
      () => (dim === 2 ? { polyline: points() } : { mesh: { vertices: points(), triangles: [0, 1, 2, 2, 3, 4] } }),
    ])();
  const collider = () => ({
    shape: shape(),
    response: response(),
    offset: maybe(() => vector(1)),
    rotation: maybe(rotation),
    layer: maybe(bits),
    mask: maybe(bits),
    swept: chance(0.2),
    one_way: maybe(vector, 0.1),
    ignore: maybe(() => [body()], 0.1),
    stops: maybe(() => true, 0.1),
    surface_velocity: maybe(vector, 0.1),
  });
  const character = () => ({
    up: maybe(vector),
    step_height: 0.4,
    max_slope: 50,
    snap: 0.2,
    edge_guard: chance(0.3),
    floating: chance(0.2),
    bodies_as_ground: chance(0.3),
    corner_correction: maybe(size),
  });
  const part = () => ({
    response: response(),
    ...pick([{}, { convex: points() }, { boxes: [[...api.v(0), ...times(dim, size)]] }]),
  });
  const filter = () => ({ mask: maybe(bits), triggers: chance(0.5), filter: maybe(() => () => chance(0.5)) });
  const ray = () => ({ from: vector(), dir: vector(), max: maybe(() => 9), ...filter() });

  // Removed handles stay in these lists for a while.
  const bodies = [world.insert({})];
  const kinds = { rock: { response: "solid" }, mist: { response: "trigger" } };
  const terrain = world.insertTerrain({ kinds });
  const body = () => pick(chance(0.9) && world.bodyCount > 0 ? world.bodies : bodies);
  const set = (key, make) => () => void (body()[key] = given(make()));
  const insert = () => {
    const [mass, colliders] = [maybe(size, 0.7), times(pick([1, 1, 2]), collider)];
    const moving = { velocity: vector(), rotation: maybe(rotation), character: mass && maybe(character) };
    if (world.bodyCount < 12) bodies.push(world.insert(given({ position: vector(), mass, colliders, ...moving })));
  };
  const positions = new Float32Array(100 * dim);

  const calls = [
    ...times(4, () => insert),
    () => body().remove(),
    () => body().addCollider(given(collider())),
    () => pick(body().colliders)?.remove(),
    () => pick(body().colliders)?.set(given(collider())),
    set("position", vector),
    set("velocity", () => vector(30)),
    set("rotation", rotation),
    set("scale", () => Array(dim).fill(pick([1, -1, 2, 0]))),
    set("mass", size),
    set("enabled", () => chance(0.8)),
    set("character", character),
    set("characterState", () => ({
      encoded: btoa(String.fromCharCode(1, ...times(40, () => pick([0, 0, 1, 127, 255])))),
    })),
    () => body().moveTo(given(vector()), given(maybe(rotation))),
    () => body().moveCharacter(given(vector(2))),
    () => body().dryRun(given(vector(2)), given({ position: vector() })),
    () => body().dropThrough(),
    () => pick(body().colliders)?.moveTo(given(vector(1)), given(maybe(rotation))),
    () => terrain.moveTo(given(vector(1))),
    () => [body().fits(given(vector())), body().blocked, body().bounced(given(0.5))],
    () => body().interpolatedPose(given(random())),
    () => world.ray(given({ from: vector(), to: vector(), one_way: chance(0.5) })),
    () => api.cast(given({ against: { shape: shape(), at: vector() }, shape: shape(), from: vector(), dir: vector() })),
    () => world.restore(given(world.rollbackSnapshot())),
    () => [body().contacts(), body().cellContacts(), world.moved(), world.diagnostics],
    () => terrain.fill(given({ kind: pick(["rock", "mist", null]), from: cell(), to: maybe(cell) })),
    () => terrain.load(given({ from: cell(), size: api.v(2, 1, 1), cells: [0, 1], palette: [null, "rock"] })),
    () => terrain.unload(given(cell()), given(cell())),
    () => terrain.setKind(given("rock"), given(part())),
    () => void (terrain.origin = given(vector(1))),
    () => [terrain.get(given(cell())), terrain.cellAt(given(vector())), terrain.corner(given(cell()))],
    () => world.insertTerrain(given({ cell: times(dim, size), kinds, fill: [{ kind: 0, from: cell() }], origin: [] })),
    () => world.ray(given(ray())),
    () => world.rayAll(given(ray())),
    () => world.cast(given({ ...ray(), shape: shape(), rotation: maybe(rotation) })),
    () => world.overlap(given({ ...filter(), shape: shape(), at: vector() })),
    () => world.point(given({ ...filter(), at: vector() })),
    () => world.nearest(given({ ...filter(), at: vector() })),
    () => world.debugLines(given({ min: api.v(-3, -3, -3), max: api.v(3, 3, 3) })).roles.length,
    () => world.shiftOrigin(given(vector(1))),
    () =>
      void (world.settings = given({
        iterations: pick([1, 6, 32]),
        tolerance: 1e-4,
        masks: pick(["mutual", "directional"]),
        order: pick(["creation", "time"]),
        interpolation: chance(0.5),
      })),
    () => world.writeVelocities(given(positions.map(() => (chance(0.005) ? pick(NUMBERS) : between(-5, 5))))),
    () => world.readPositions(given(positions), given(maybe(() => [body()]))),
    () => world.writeRotations(given(new Float32Array(400).fill(1)), given(maybe(() => [body()]))),
    () => void body().readPosition(given({ x: 0, y: 0, z: 0 })),
    () => void (body().position = given({ x: size(), y: size(), z: size() })),
    () => body().addCollider({ shape: new api.SharedShape(given(shape())) }),
    () => body().addCollider(given({ shape: { convex: { array: points().flat(), stride: dim, offset: 0 } } })),
    () => world.restore(given(world.snapshot())),
    () => new api.Sampler(given(shape()), given("edges")).sample(() => given(random())),
  ];

  if (dim === 2) {
    const map = new api.Tilemap(world, { rules: { 1: { response: "solid" } } });
    const tile = () => pick([1, 2, null, { id: 1, flips: ["diagonal", "vertical"] }]);
    calls.push(
      () => map.fill(given({ tile: tile(), from: cell(), to: maybe(cell) })),
      () => map.load(given({ from: cell(), size: [2, 1], cells: [1, 2] })),
      () => map.setRule(given(pick([1, 2, "1"])), given(part())),
      () => map.setOverride(given(cell()), given(part())),
      () => map.resetOverride(given(cell())),
      () => world.insertLevel(given({ objects: [], collision: { names: ["a"], bytes: new Uint8Array(20) } })),
    );
  } else {
    const voxels = new api.Voxels(world, {
      blocks: { stone: {}, fence: { renderType: "fence" }, door: { renderType: 5 } },
    });
    const walker = new api.Walker(world);
    const voxel = () => pick(["stone", 2, null, { block: "door", facing: "east", open: true }]);
    const edit = () => pick([{ dig: cell() }, { open: cell() }, { place: cell(), voxel: voxel() }]);
    const [host, predictor] = [new api.Host(voxels), new api.Predictor(voxels)];
    calls.push(
      () => voxels.set(given(cell()), given(voxel())),
      () => voxels.load(given({ from: cell(), size: [2, 1, 1], cells: [1, 2] })),
      () =>
        voxels.register(
          given(`block ${random()}`),
          given({ renderType: 7, friction: 1, shapes: maybe(() => [[[0, 0, 0, 1, 1, 1]]]) }),
        ),
      () => voxels.aim(given({ from: vector(), dir: vector(), max: 6 })),
      () => voxels.apply(given(edit())),
      () => host.observe(given(1), given(vector())),
      () => host.judge(given({ id: 1, tick: 1, position: vector(), edit: edit() })),
      () => predictor.predict(given(edit()), given(1), given(vector())),
      () => predictor.settle(given({ id: 1, changes: [{ cell: cell(), before: null, after: voxel() }] })),
      () => walker.step(given({ movement: [1, 1], facing: vector(), jump: chance(0.5) }), given(0.02)),
      () => void (walker.state = given({ ...walker.state, character: null })),
      () => walker.stand(given(vector())),
    );
  }
  return { calls, dt: () => given(pick([0, 1 / 60, 0.2])) };
}
