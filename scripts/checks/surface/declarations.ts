// TypeScript 7 has no compiler API, so this reads the built declarations with TypeScript 5.
import ts from "typescript5";
import { ENTRY_POINTS, type EntryPoint } from "../../workspace.ts";

const program = ts.createProgram(
  ENTRY_POINTS.map(({ typesFile }) => typesFile),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

function resolved(symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

function exportsOf({ typesFile }: EntryPoint): ts.Symbol[] {
  const file = program.getSourceFile(typesFile);
  const module = file && checker.getSymbolAtLocation(file);
  if (!module) throw new Error(`${typesFile} is missing. Build first.`);
  return checker.getExportsOfModule(module);
}

const EXPORTED = new Set(ENTRY_POINTS.flatMap(exportsOf).map(resolved));

/** The top-level statements in our own packages that declare a symbol. */
function statementsOf({ declarations = [] }: ts.Symbol): ts.Node[] {
  return declarations
    .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
    .filter(({ parent }) => parent && ts.isSourceFile(parent))
    .filter((node) => !node.getSourceFile().fileName.includes("/node_modules/"));
}

/** What the exports refer to, directly or not, that no entry point exports. */
function reachableFrom(exports: ts.Symbol[]): ts.Symbol[] {
  const found = new Set<ts.Symbol>();
  function visit(node: ts.Node): void {
    const named = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
    const symbol = named && resolved(named);
    if (symbol && !EXPORTED.has(symbol) && !found.has(symbol) && statementsOf(symbol).length > 0) {
      found.add(symbol);
      statementsOf(symbol).forEach(visit);
    }
    ts.forEachChild(node, visit);
  }
  exports.map(resolved).flatMap(statementsOf).forEach(visit);
  return [...found];
}

/** Without the paths in `import("…").Name`, so that moving a file changes nothing. */
function print(symbol: ts.Symbol): string {
  return statementsOf(resolved(symbol))
    .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()))
    .map((text) =>
      text
        .replace(/^(export )?(declare )?/, "")
        .replace(/import\("(\.|@spotcheck\/)[^"]*"\)\./g, ""),
    )
    .join("\n");
}

function printExport(symbol: ts.Symbol): string {
  const { name } = resolved(symbol);
  const text = print(symbol);
  if (!text) return `export { ${symbol.name} }; // from a dependency`;
  return name === symbol.name
    ? text.replace(/^(?=\w)/gm, "export ")
    : `${text}\nexport { ${name} as ${symbol.name} };`;
}

const byName = (a: ts.Symbol, b: ts.Symbol): number => a.name.localeCompare(b.name, "en");

export function describeEntryPoint(entryPoint: EntryPoint, values: string[]): string {
  const exports = exportsOf(entryPoint).sort(byName);
  const reachable = reachableFrom(exports).sort(byName).map(print);
  return [
    `// ${entryPoint.specifier}`,
    ["// At run time:", ...values.toSorted()].join("\n//   "),
    ...exports.map(printExport),
    ...(reachable.length > 0
      ? ["// Not exported, but part of the types above:", ...reachable]
      : []),
  ].join("\n\n");
}
