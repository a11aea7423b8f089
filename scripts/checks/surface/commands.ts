import type { createProgram } from "../../../packages/cli/dist/program.js";

type Command = ReturnType<typeof createProgram>;

function facts(choices: readonly string[] | undefined, defaultValue: unknown): string {
  const allowed = choices ? `  one of ${choices.join(", ")}` : "";
  return allowed + (defaultValue === undefined ? "" : `  default ${JSON.stringify(defaultValue)}`);
}

/** Each command with its arguments and flags, without the wording of their help. */
export function describeCommand(command: Command, parents: string[] = []): string {
  const path = [...parents, [command.name(), ...command.aliases()].join("|")];
  const flags = command.options.map(
    ({ flags, argChoices, defaultValue, mandatory, envVar }) =>
      `  ${flags}${facts(argChoices, defaultValue)}${mandatory ? "  required" : ""}${envVar ? `  $${envVar}` : ""}`,
  );
  const own = [`${path.join(" ")} ${command.usage()}`, ...flags.sort()].join("\n");
  const children = command.commands.map((child) => describeCommand(child, path));
  return [own, ...children.sort()].join("\n\n");
}
