import { codeOf, UsageError } from "../usage-error.js";

/** Awaits the `import()` of an optional peer, and says what to install if it is missing. */
export async function optionalPackage<Module>(
  loading: Promise<Module>,
  neededBy: string,
  packages: string,
): Promise<Module> {
  try {
    return await loading;
  } catch (error) {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new UsageError(
      `${neededBy} needs more packages. Install ${packages} in the way that you installed the command.`,
    );
  }
}
