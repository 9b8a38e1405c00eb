// Measuring and breaking a figure's text without a browser, so that the page and the export lay it out alike.

// The first three share their widths. The last comes with the PDF library, and is narrower.
const FIGURE_FONTS = "Arial, 'Liberation Sans', Helvetica, 'Libertinus Serif', sans-serif";
// Liberation Sans's advance widths in hundredths of an em, rounded up. A letter with an accent is as wide as its base unless listed.
const LETTERS_BY_WIDTH = {
  20: "'", 24: "ijlłſιіј‘’‚", 26: "|¦", 28: " \u00a0!,./:;I[\\]ft·ìíîïĩīĭıŧΙІї", 30: "ľ", 34: "()-`r{}¡¨²³´¸¹ŀ“”„‹›", 36: "\"•",
  38: "ªºťг", 40: "*°τ", 44: "к", 46: "ĳεζξзт", 48: "^", 50: "JcksvxyzĸγκλνςЈсухѕ", 52: "эє", 54: "¶χвчь",
  56: "#$0123456789?L_abdeghnopqu¢£¤¥§«¯±»ð÷þđħĿŁŋΓδηθουГаеинопряђћџ–†", 58: "µαβμρбц", 60: "+<=>~¬×Кдл−",
  62: "FTZ¿ßøďŉŦΖΣΤσЗТ", 64: "Уъ", 66: "ΞφБЛЬ", 68: "&ABEKPSVXYÞΑΒΔΕΚΛΡΥΧЅАВДЕРХЧж", 70: "πм", 72: "ψЄЏИПЭы",
  74: "CDHNRUw©®ÐĐĦĲŊΗΝΠЍНСЦЯ", 76: "Ωю", 78: "GOQØΘΟОФ", 80: "ΦωЪ", 82: "шњ", 84: "Mm¼½¾ΜΨМфщ", 86: "Ћ", 88: "Ђ",
  90: "%æЫ", 92: "Шљ", 94: "ЖЩ", 96: "Wœ", 100: "ÆŒ—…←→", 102: "@ЊЮ", 106: "Љ",
};
const LETTER_WIDTHS = new Map(Object.entries(LETTERS_BY_WIDTH).flatMap(([width, letters]) => [...letters].map((letter) => [letter, width / 100])));
const BOLDER = 0.06; // Ems that a bold letter is wider, at most but for a few rare ones.
// The font of another script is not known, so its letters are given generous room, in ems.
const OTHER_SCRIPTS = [
  [/[\p{Mn}\p{Me}\p{Cf}]/u, 0],
  [/[\p{sc=Hebrew}\p{sc=Thai}\p{sc=Lao}]/u, 0.75],
  [/[\p{sc=Latin}\p{sc=Arabic}\p{sc=Armenian}\p{sc=Devanagari}]/u, 0.9],
  [/[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]/u, 1.02],
  [/./su, 1.4],
];
const IN_ANOTHER_FONT = 0.62; // Ems. Such a font may set the whole line, Latin letters included, and may be monospaced.

const knownWidth = (letter) => LETTER_WIDTHS.get(letter) ?? LETTER_WIDTHS.get(letter.normalize("NFD")[0]);
/** Ems from line to line. Our font's own box is 1.15 high, and those of other scripts are higher. */
const lineSpacing = (text) => ([...text].every(knownWidth) ? 1.22 : 1.45);

function emsOf(text, bold = false) {
  const letters = [...text];
  const known = letters.map(knownWidth);
  const isMixed = known.includes(undefined);
  const widths = known.map((width, n) => {
    if (width === undefined) return OTHER_SCRIPTS.find(([script]) => script.test(letters[n]))[1];
    return isMixed ? Math.max(1.15 * width, IN_ANOTHER_FONT) : width;
  });
  return sum(widths) + bold * BOLDER * letters.length;
}

/** On one line, and without what XML or PDF cannot hold. */
const printable = (text) => text.normalize().replace(/(?:[^\S\u00a0]|[\p{Cc}\p{Cs}\ufffe\uffff])+/gu, " ").replace(/\u00ad/g, "").trim();

/** Lines no wider than `ems`. Nothing is left out: a word that is too long is broken, after a hyphen if it has one. */
function linesOf(text, ems, bold = false) {
  const fits = (line) => emsOf(line, bold) <= ems;
  const lines = [];
  const append = (piece, gap) => {
    if (lines.length && fits(lines.at(-1) + gap + piece)) lines[lines.length - 1] += gap + piece;
    else lines.push(piece);
  };
  for (const word of printable(text).split(" ")) {
    const parts = fits(word) ? [word] : word.match(/[^-–—/]+[-–—/]*|[-–—/]+/g);
    const pieces = parts.flatMap((part) => (fits(part) ? [part] : part.match(/\P{M}(?:\p{M}|\u200d\P{M})*|\p{M}+/gu)));
    pieces.forEach((piece, n) => append(piece, n ? "" : " "));
  }
  return lines;
}
