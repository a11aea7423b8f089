// Writes a tiny llama with random weights, and its Modelfile, into a folder. It knows nothing. It
// lets a real Ollama server run its protocol and its grammar where no model can be downloaded.
//
//   node scripts/toy-model.mjs DIR
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const CONTEXT = 32_768;
const WIDTH = 64;
const FEED_FORWARD_WIDTH = 128;
const HEADS = 2;

const MODELFILE = `FROM ./toy.gguf
TEMPLATE """{{ range .Messages }}{{ .Role }}: {{ .Content }}
{{ end }}assistant:"""
PARAMETER num_thread 1
`;

// The vocabulary has a token for each printable ASCII character, and bytes for all other text.

const TOKEN = { normal: 1, unknown: 2, control: 3, byte: 6 };
const SPACE = "▁";
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const hex = (byte) => byte.toString(16).toUpperCase().padStart(2, "0");
const vocabulary = [
  { text: "<unk>", type: TOKEN.unknown },
  { text: "<s>", type: TOKEN.control },
  { text: "</s>", type: TOKEN.control },
  ...range(0, 256).map((byte) => ({ text: `<0x${hex(byte)}>`, type: TOKEN.byte })),
  { text: SPACE, type: TOKEN.normal },
  ...range(33, 127).map((code) => ({ text: String.fromCharCode(code), type: TOKEN.normal })),
];

/** The model likes to close strings and to stop, so that its replies are short. */
function preference(text) {
  if (text === "</s>") return 1.5;
  if (['"', "}", ","].includes(text)) return 1.1;
  if (/^[a-z0-9]$/.test(text)) return 0.8;
  return text.length > 1 || text === SPACE || text === "\\" ? -2 : 0;
}

// The weights. Every embedding starts with a 1, so the first column of the output matrix is a bias.

let seed = 1;
function noise() {
  seed = (seed * 48_271) % 2_147_483_647;
  return (seed / 2_147_483_647 - 0.5) * 0.04;
}

function tensor(name, shape, weightAt = noise) {
  const length = shape.reduce((product, size) => product * size);
  const weights = Float32Array.from({ length }, (_, index) => weightAt(index));
  return { name: `${name}.weight`, shape, bytes: Buffer.from(weights.buffer) };
}

const norm = (name) => tensor(name, [WIDTH], () => 1);
const perToken = (name, firstWeight) =>
  tensor(name, [WIDTH, vocabulary.length], (index) =>
    index % WIDTH === 0 ? firstWeight(vocabulary[index / WIDTH].text) : noise(),
  );

const tensors = [
  perToken("token_embd", () => 1),
  norm("output_norm"),
  perToken("output", preference),
  norm("blk.0.attn_norm"),
  norm("blk.0.ffn_norm"),
  ...["q", "k", "v", "output"].map((name) => tensor(`blk.0.attn_${name}`, [WIDTH, WIDTH])),
  tensor("blk.0.ffn_gate", [WIDTH, FEED_FORWARD_WIDTH]),
  tensor("blk.0.ffn_up", [WIDTH, FEED_FORWARD_WIDTH]),
  tensor("blk.0.ffn_down", [FEED_FORWARD_WIDTH, WIDTH]),
];

// The file, in GGUF version 3: a header, the metadata, a list of the tensors, and their data.

const GGUF_VERSION = 3;
const ALIGNMENT = 32;
const ARRAY_TYPE = 9;
const FLOAT_TENSOR = 0;
const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value) => Buffer.from(Float32Array.of(value).buffer);
const string = (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const UINT = { id: 4, encode: u32 };
const INT = { id: 5, encode: u32 };
const FLOAT = { id: 6, encode: f32 };
const STRING = { id: 8, encode: string };

const metadata = [
  ["general.architecture", STRING, "llama"],
  ["general.file_type", UINT, FLOAT_TENSOR],
  ["llama.context_length", UINT, CONTEXT],
  ["llama.embedding_length", UINT, WIDTH],
  ["llama.block_count", UINT, 1],
  ["llama.feed_forward_length", UINT, FEED_FORWARD_WIDTH],
  ["llama.attention.head_count", UINT, HEADS],
  ["llama.attention.head_count_kv", UINT, HEADS],
  ["llama.rope.dimension_count", UINT, WIDTH / HEADS],
  ["llama.vocab_size", UINT, vocabulary.length],
  ["llama.attention.layer_norm_rms_epsilon", FLOAT, 1e-5],
  ["tokenizer.ggml.model", STRING, "llama"],
  ["tokenizer.ggml.tokens", STRING, vocabulary.map(({ text }) => text)],
  ["tokenizer.ggml.scores", FLOAT, vocabulary.map(() => 0)],
  ["tokenizer.ggml.token_type", INT, vocabulary.map(({ type }) => type)],
  ["tokenizer.ggml.unknown_token_id", UINT, 0],
  ["tokenizer.ggml.bos_token_id", UINT, 1],
  ["tokenizer.ggml.eos_token_id", UINT, 2],
];

function encodeEntry([key, type, value]) {
  if (!Array.isArray(value)) return [string(key), u32(type.id), type.encode(value)];
  return [string(key), u32(ARRAY_TYPE), u32(type.id), u64(value.length), ...value.map(type.encode)];
}

function describeTensor({ name, shape }, index) {
  const offset = tensors.slice(0, index).reduce((sum, { bytes }) => sum + bytes.length, 0);
  return [string(name), u32(shape.length), ...shape.map(u64), u32(FLOAT_TENSOR), u64(offset)];
}

const head = Buffer.concat([
  Buffer.from("GGUF"),
  u32(GGUF_VERSION),
  u64(tensors.length),
  u64(metadata.length),
  ...metadata.flatMap(encodeEntry),
  ...tensors.flatMap(describeTensor),
]);
const paddedHead = Buffer.concat([head], Math.ceil(head.length / ALIGNMENT) * ALIGNMENT);

const directory = process.argv[2];
if (!directory) throw new Error("Usage: node scripts/toy-model.mjs DIR");
const gguf = Buffer.concat([paddedHead, ...tensors.map(({ bytes }) => bytes)]);
writeFileSync(join(directory, "toy.gguf"), gguf);
writeFileSync(join(directory, "Modelfile"), MODELFILE);
