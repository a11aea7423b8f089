export const KINDS = ["secret", "email", "card", "ssn", "phone"] as const;
export type SensitiveKind = (typeof KINDS)[number];

/**
 * Every pattern is either bounded in length or, by a look-behind, starts only at the start of a
 * word. That keeps a search linear on any text. NUL stands for a masked JSON escape.
 */
export interface Detector {
  readonly kind: SensitiveKind;
  /** Has the `g` flag. A group named `lead` is context at the match's start, and is left alone. */
  readonly pattern: RegExp;
  readonly confirm?: (match: string) => boolean;
}

function anyOf(before: RegExp, shapes: RegExp[], after = /(?:)/): RegExp {
  const either = shapes.map((shape) => shape.source).join("|");
  return new RegExp(`${before.source}(?:${either})${after.source}`, "g");
}

const digitsOf = (text: string): string => text.replace(/\D/g, "");

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (const [place, digit] of [...digits].reverse().entries()) {
    const value = Number(digit) * (place % 2 === 0 ? 1 : 2);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** The issuers' prefixes and lengths. Luhn alone would pass one timestamp or order id in ten. */
const ISSUED =
  /^(?:(?:[46]\d|35)\d{14}(?:\d{3})?|(?:5[0-8]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12})$/;

/** Tells a key from a slug or a placeholder, such as `sk-your-key-goes-here`. */
function looksRandom(text: string): boolean {
  return /\d/.test(text) && /[a-z]/i.test(text) && /[a-z\d]{12}/i.test(text);
}

function hasDigits(min: number, max: number): (text: string) => boolean {
  return (text) => digitsOf(text).length >= min && digitsOf(text).length <= max;
}

// Not the middle of an id, a decimal or a longer dashed number.
const NUMBER_START = /(?<!\w|\d[.-])/;
const NUMBER_END = /(?!\w|[.:-]\d)/;

export const DETECTORS: readonly Detector[] = [
  {
    kind: "secret",
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=\s\0:,]|-(?!-)){40,20000}(?:-----END [A-Z ]{1,40}-----)?/g,
  },
  {
    kind: "secret",
    pattern: anyOf(/(?<![\w-])/, [
      /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
      /AIza[\w-]{35}/,
      /(?:gh[pousr]|hf|npm|gsk|whsec|[sr]k_(?:live|test))_[A-Za-z\d]{24}[A-Za-z\d]*/,
      /eyJ[\w-]+\.eyJ[\w-]+\.[\w-]*/,
    ]),
  },
  {
    kind: "secret",
    pattern: /(?<![\w-])(?:sk-|xai-|pplx-|glpat-|github_pat_|xox[abeprs]-)[\w-]{20}[\w-]*/g,
    confirm: looksRandom,
  },
  {
    kind: "secret",
    pattern:
      /(?<lead>bearer |(?:(?:api|access|secret)[ _-]?key|(?:access|auth|api)[ _-]?token|secret|password)[\0"']{0,2} ?[:=] ?[\0"']{0,2})[\w+/-]{16}[\w+/-]*={0,2}/gi,
    confirm: looksRandom,
  },
  {
    kind: "secret",
    pattern: /(?<lead>:\/\/[\w.-]{0,64}:)[\w.~%!&+=-]{3,128}(?=@)/g,
    confirm: (password) => !/^(?:pass(?:word)?|secret|x+)$/i.test(password),
  },
  {
    kind: "email",
    // Alphabets only: in scripts without spaces, the sentence would be taken for the address.
    pattern:
      /(?<![\w.%+\u00c0-\u052f-])[\w.%+\u00c0-\u052f-]+@(?:[a-z\d\u00c0-\u052f-]{1,63}\.){1,8}[a-z\u0400-\u052f]{2,24}/gi,
    confirm: (address) => !/\.(?:png|jpe?g|gif|svg|webp)$/i.test(address),
  },
  {
    kind: "card",
    pattern: anyOf(
      NUMBER_START,
      [/\d{14,19}/, /\d{4}(?:[ \u00a0-]\d{4}){3}/, /\d{4}[ \u00a0-]\d{6}[ \u00a0-]\d{4,5}/],
      NUMBER_END,
    ),
    confirm: (number) => ISSUED.test(digitsOf(number)) && passesLuhn(digitsOf(number)),
  },
  {
    kind: "ssn",
    pattern: anyOf(NUMBER_START, [/(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}/], NUMBER_END),
  },
  {
    kind: "phone",
    pattern: anyOf(NUMBER_START, [/\+[1-9](?:[ \u00a0.()-]{0,2}\d){7,14}/], /(?!\d)/),
    confirm: (number) => !/^\+\d+\.\d+$/.test(number),
  },
  {
    kind: "phone",
    pattern: anyOf(
      /(?<![\w$]|\w[.-])/,
      [
        /(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}/,
        /(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{1,3}[ -])\d{3,4}[ -]?\d{3,4}/,
        /0[1-9](?:[ .]\d\d){4}/,
      ],
      NUMBER_END,
    ),
    confirm: hasDigits(10, 11),
  },
  {
    kind: "phone",
    // Bare digits could be anything, so they count only after a word that says what they are.
    pattern:
      /(?<lead>(?:phone|mobile|\btel|\bcell)(?:[ _]?number)?(?: is)?[\0"':=. ]{1,6})\d{7,15}\b/gi,
  },
];
