// Which elements may have generated content. Asking an element costs as much as a quarter of a look, and few have any.

/** Reading a rule costs about as much as asking this many elements. */
const ASKS_PER_RULE = 2;

/** What one style sheet gives content to. */
interface Index {
  /** Tells whether the sheet is still as it was read. */
  ruleCount: number;
  /** Classes with a dot, ids with a hash, and tags. It is undefined if any element may have some. */
  keys: Set<string> | undefined;
  /** The selectors that end in none of those. */
  others: string[];
}

const indexes = new WeakMap<CSSStyleSheet, Index>();
/** How many elements have been asked for want of an index. Sheets are read once that has cost as much as reading them would. */
let asked = 0;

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

const isIndexed = (sheet: CSSStyleSheet): boolean => indexes.get(sheet)?.ruleCount === sheet.cssRules.length;

/** Returns the index of each sheet, or nothing while it is cheaper to do without. */
function currentIndexes(): Index[] | undefined {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const unread = sheets.filter((sheet) => !isIndexed(sheet));
  const cost = ASKS_PER_RULE * unread.reduce((rules, sheet) => rules + sheet.cssRules.length, 0);
  if (cost > asked) return undefined;
  asked -= cost;
  for (const sheet of unread) {
    const index: Index = { ruleCount: sheet.cssRules.length, keys: new Set(), others: [] };
    if (!readRules(sheet.cssRules, index)) index.keys = undefined;
    indexes.set(sheet, index);
  }
  return sheets.map((sheet) => indexes.get(sheet) as Index);
}

const askAnyway = (): boolean => ++asked > 0;

/** Returns the test of whether an element of the document itself may have generated content. */
export function mayGenerate(): (element: Element, classes: string) => boolean {
  try {
    const all = currentIndexes();
    if (!all?.every((index) => index.keys)) return askAnyway;
    const keys = new Set(["q", ...all.flatMap((index) => [...(index.keys ?? [])])]);
    const others = all.flatMap((index) => index.others);
    const picked = new Set(others.length > 0 ? document.querySelectorAll(others.join(",")) : []);
    return (element, classes) =>
      picked.has(element) || keys.has(element.localName) || keys.has(`#${element.getAttribute("id")?.toLowerCase()}`) || classes.toLowerCase().split(/\s+/).some((name) => keys.has(`.${name}`));
  } catch {
    return askAnyway; // The sheet of another site cannot be read.
  }
}
