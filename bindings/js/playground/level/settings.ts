import type { Choice, LevelOptions, Role } from "jostle/levels";

import type { View } from "../hero.js";

/** What the player chose for one level. What is left out follows the file. */
export interface Settings {
  roles?: (Pick<Choice, "kind" | "select"> & { role: Role })[];
  world?: string;
  depth?: number;
  view?: View;
  /** How many times his usual size the hero is. */
  size?: number;
}

/** The options that the playground reads a level with, and shows as code. */
export type Options = Pick<LevelOptions, "conventions" | "project" | "world" | "depth" | "roles">;

export const ROLE_NAMES: Record<Role, string> = {
  solid: "solid",
  one_way: "one-way",
  ladder: "ladder",
  trigger: "trigger",
  nothing: "nothing",
};

export function keyOf({ select }: Pick<Choice, "select">): string {
  return JSON.stringify(select);
}

/** With no role, the choice follows the file again. */
export function withRole(settings: Settings, { kind, select }: Choice, role: Role | undefined): Settings {
  const others = (settings.roles ?? []).filter((each) => keyOf(each) !== keyOf({ select }));
  return { ...settings, roles: role ? [...others, { kind, select, role }] : others };
}

export function optionsOf({ roles = [], world, depth }: Settings, project: string | undefined): Options {
  // The last role that applies wins, so the narrower come later, whichever was chosen first.
  const ordered = ["layer", "class", "value"].flatMap((kind) => roles.filter((each) => each.kind === kind));
  return { conventions: true, project, world, depth, roles: ordered.map(({ select, role }) => ({ select, role })) };
}
