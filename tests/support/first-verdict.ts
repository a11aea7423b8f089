/** A verdict with the first label of the schema that a judge's request holds. */
export function firstVerdict(schema: { properties: { label: { enum: string[] } } }): string {
  return JSON.stringify({ justification: "Scripted.", label: schema.properties.label.enum[0] });
}
