import { Command, type Option } from "commander";

/** `usage` is the name and the arguments, as in `"explain <run-id>"`. */
export function defineCommand(
  usage: string,
  description: string,
  flags: readonly (Option | readonly Option[])[] = [],
): Command {
  const [name, ...operands] = usage.split(" ");
  const command = new Command(name).description(description);
  for (const operand of operands) command.argument(operand);
  for (const flag of flags.flat()) command.addOption(flag);
  return command;
}
