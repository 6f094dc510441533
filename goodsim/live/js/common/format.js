// Numbers and words as text, in the form that the Python side gives them.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
// Formatters by their number of digits, cached because they are slow to make.
const formats = {};

export function number(value, digits = 3) {
  if (!Number.isFinite(value)) return "∞";
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e").map(Number);
  if (value === 0 || (exponent >= -3 && exponent <= Math.max(4, digits - 1))) {
    formats[digits] ??= new Intl.NumberFormat("en-US", { maximumSignificantDigits: digits });
    return formats[digits].format(value).replace("-", "−");
  }
  const raised = [...String(exponent)].map((sign) => SUPERSCRIPTS[sign] ?? "⁻").join("");
  return mantissa === 1 ? `10${raised}` : `${mantissa}×10${raised}`.replace("-", "−");
}

// Read a number such as 0.5, 0,5, 1e-5 or 17,800, or one that `number` wrote. Anything else is NaN.
export function parseNumber(typed) {
  const plain = typed
    .trim()
    .replace(/(×?)10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)$/, (_, times, raised) => {
      const exponent = [...raised].map((sign) => (sign === "⁻" ? "-" : SUPERSCRIPTS.indexOf(sign)));
      return `${times ? "" : 1}e${exponent.join("")}`;
    })
    .replace(/^([1-9]\d{0,2}),(\d{3})$/, "$1$2")
    .replace("−", "-")
    .replace(",", ".");
  return plain ? Number(plain) : NaN;
}

export function whole(count) {
  return count.toLocaleString("en-US");
}

export function percent(share) {
  return `${(100 * share).toFixed(1)} %`;
}

// Put text on one line, without the characters that XML forbids.
export function printable(words) {
  return words.replace(/[\t\n\r]/g, " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}
