// Which elements may have generated content. Asking an element costs as much as a quarter of a look, and few have any.

/** Reading the style sheets pays only in a document that is looked at again and again. */
const LOOKS_BEFORE = 2;

interface Index {
  /** Tells whether the sheets are still those that were read. */
  sheets: [CSSStyleSheet, number][];
  /** Classes with a dot, ids with a hash, and tags. It is undefined if any element may have some. */
  keys: Set<string> | undefined;
  /** The selectors that end in none of those. */
  others: string[];
}

let looks = 0;
let index: Index | undefined;

/** Returns false for a rule that cannot be told by its selector alone. */
function readRules(rules: CSSRuleList, into: Index): boolean {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && (!rule.styleSheet || !readRules(rule.styleSheet.cssRules, into))) return false;
    if (rule instanceof CSSStyleRule && rule.selectorText.includes("::") && !readSelectors(rule, into)) return false;
    const inner = (rule as Partial<CSSGroupingRule>).cssRules;
    if (inner?.length && !(rule instanceof CSSKeyframesRule) && !readRules(inner, into)) return false;
  }
  return true;
}

function readSelectors(rule: CSSStyleRule, into: Index): boolean {
  const content = rule.style.getPropertyValue("content");
  if (rule.cssRules.length === 0 && (content === "" || content === '""' || content === "none")) return true;
  if (/&|:scope/.test(rule.selectorText)) return !/::(before|after)/.test(rule.selectorText);
  // A list is only cut where that is plainly right. Otherwise the browser does the matching.
  if (/\\|\([^)]*,|\[[^\]]*,/.test(rule.selectorText)) {
    into.others.push(rule.selectorText.replace(/(^|[ >+~,])(?=::(before|after))/g, "$1*").replace(/::(before|after)/g, ""));
    return true;
  }
  for (const selector of rule.selectorText.split(",")) {
    const subject = /^(.*?)::(?:before|after)/.exec(selector.trim())?.[1];
    if (subject === undefined) continue;
    const last = subject.replace(/\([^()]*\)|\[[^\]]*\]/g, "").split(/[ >+~]/).pop() ?? "";
    const key = /[.#][\w-]+/.exec(last)?.[0] ?? /^[\w-]+/.exec(last)?.[0];
    if (key) into.keys?.add(key.toLowerCase());
    else into.others.push(/(^|[ >+~])$/.test(subject) ? `${subject}*` : subject);
  }
  return true;
}

function currentIndex(): Index {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].map((sheet): [CSSStyleSheet, number] => [sheet, sheet.cssRules.length]);
  const known = index?.sheets;
  if (index && known?.length === sheets.length && sheets.every(([sheet, count], i) => known[i]?.[0] === sheet && known[i][1] === count)) return index;
  const fresh: Index = { sheets, keys: new Set(["q"]), others: [] };
  if (!sheets.every(([sheet]) => readRules(sheet.cssRules, fresh))) fresh.keys = undefined;
  return (index = fresh);
}

/** Returns the test of whether an element of the document itself may have generated content. */
export function mayGenerate(): (element: Element, classes: string) => boolean {
  try {
    const { keys, others } = ++looks > LOOKS_BEFORE ? currentIndex() : { keys: undefined, others: [] };
    if (!keys) return () => true;
    const picked = new Set(others.length > 0 ? document.querySelectorAll(others.join(",")) : []);
    return (element, classes) =>
      picked.has(element) || keys.has(element.localName) || keys.has(`#${element.getAttribute("id")?.toLowerCase()}`) || classes.toLowerCase().split(/\s+/).some((name) => keys.has(`.${name}`));
  } catch {
    return () => true; // The sheet of another site cannot be read.
  }
}
