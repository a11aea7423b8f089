import { expect, test } from "vitest";
import { readLabels } from "./label-file.js";
import { parseRange } from "./scale.js";
import { readScores } from "./score-file.js";

function source(text: string | Buffer) {
  return {
    name: "f.csv",
    size: undefined,
    position: 0,
    async *chunks() {
      yield Buffer.from(text);
    },
  };
}

async function labels(text: string | Buffer, range?: string) {
  const notes: string[] = [];
  const given = range ? parseRange(range) : undefined;
  const read = await readLabels(source(text), given, (note) => notes.push(note));
  return { inputs: read.map(({ input }) => input), scores: read.map(({ score }) => score), notes };
}

test.each([
  ["a clean file", "run_id,label\na,pass\nb,fail\n"],
  ["semicolons, a BOM and CRLF", "\uFEFFrun_id;label\r\na;pass\r\nb;fail\r\n"],
  ["tabs and CR", "run_id\tnote\tlabel\ra\t\tpass\rb\t\tfail"],
  ["other letter case and spaces", "LABEL , Run ID\nPass , a\n FAIL, b\n"],
  ["a title and empty rows", 'The 5" review, May\n\nrun_id,label\n,\na,pass\n \nb,fail\n,,\n'],
  ["Excel's separator line and quotes", 'sep=;\n"run_id";"label";\n"a";"pass";\n"b";"fail";\n'],
  ["full-width letters and a full stop", "run_id,label\na,ｐａｓｓ\nb,Fail."],
  ["JSON Lines", '{"runId":"a","pass":true}\n{"run_id":"b","label":"fail"}\n'],
  [
    "a JSON array",
    JSON.stringify(
      [
        { run_id: "a", pass: 1 },
        { run_id: "b", pass: 0 },
      ],
      null,
      2,
    ),
  ],
])("%s gives the same labels", async (_name, text) => {
  const { inputs, notes } = await labels(text);
  expect(inputs).toEqual([
    { runId: "a", pass: true },
    { runId: "b", pass: false },
  ]);
  expect(notes).toEqual([]);
});

test("the other columns are kept, a comment's commas, braces and lines included", async () => {
  const text = 'run_id,tenant_id,stars,author,comment,random\n\'-a,t,4,kim,"x, y\n{z}",TRUE\n';
  expect((await labels(text)).inputs).toEqual([
    { runId: "-a", tenantId: "t", stars: 4, author: "kim", comment: "x, y\n{z}", random: true },
  ]);
});

test("0 and 1 are read as fail and pass, and that is said", async () => {
  const { scores, notes } = await labels("run_id,label\na,1\nb,0\n");
  expect(scores).toEqual([100, 0]);
  expect(notes).toEqual([expect.stringContaining("1 is read as pass")]);
});

test("other small numbers need their range", async () => {
  const text = "run_id;label\na;4\nb;1,5\n";
  await expect(labels(text)).rejects.toThrow("--label-range 1-5");
  expect((await labels(text, "1-5")).scores).toEqual([75, 12.5]);
  expect((await labels(text, "0-100")).scores).toEqual([4, 1.5]);
  expect((await labels("run_id,score\na,0.57\n", "0-1")).scores).toEqual([57]);
});

test("a row with no label is left out, and counted", async () => {
  const { scores, notes } = await labels("run_id,label\na,80\nb,\n");
  expect([scores, notes]).toEqual([[80], ["Left out 1 row of f.csv with no label."]]);
});

test.each([
  ["Title\n\nrun_id,label\na,pass\nb,maybe\n", 'f.csv:5: "maybe" is not pass, fail or a number.'],
  ["run_id,label\na,120\n", "f.csv:2: 120 is outside the range 0-100."],
  ["run_id,label\na,87,5\n", "f.csv:2: the row has more cells than the header"],
  ['run_id,label\na,pass\nb,"fail\nc,pass\n', "f.csv:3: a quoted cell is not closed"],
  ["run_id,label\n,pass\n", "f.csv:2: the row has no run_id."],
  ["run_id,label,Label\na,pass,fail\n", 'two columns named "label"'],
  ["name,label\na,pass\n", "has no run_id column"],
  ["run_id,verdict\na,pass\n", "has no labels"],
  ["run_id,label\n", "no rows"],
  ["", "is empty"],
  [Buffer.from("run_id,label\né,pass", "latin1"), "not UTF-8"],
])("%j is refused with its cause", async (text, message) => {
  await expect(labels(text)).rejects.toThrow(message);
});

test("each judge's scores have a scale of their own", async () => {
  const text = "run_id,judge,score\na,x,1\nb,x,0\na,y,1\nb,y,90\nc,y,\n";
  const notes: string[] = [];
  const read = await readScores(source(text), undefined, (note) => notes.push(note));
  expect(read.map(({ scores }) => scores.map(({ score }) => score))).toEqual([
    [100, 0],
    [1, 90],
  ]);
  expect(notes).toEqual([
    expect.stringMatching(/no score/),
    expect.stringMatching(/of x are all 0/),
  ]);
});

test("two different scores for one run are refused", async () => {
  const text = "run_id,judge,score\na,x,100\na,x,0\n";
  await expect(readScores(source(text), undefined, () => {})).rejects.toThrow("at f.csv:2");
});
