import { findPaths, type Mention, type Places } from './paths.ts';

const DESIGN_DOCUMENT =
  /(?:^|\/)(?:spec|plan|research|data-model|quickstart|constitution|clarifications)\.md$|^(?:specs\/[^/]+\/|\.\.\/)?(?:contracts|checklists)\/(?:$|.*\.(?:md|ya?ml|json)$)/i;
const TASK_LIST = /^(?:specs\/[^/]+\/|\.\.\/)?tasks\.md$/;
const GAP = String.raw`(?:[\s:\x60"(\[*]|\b(?:the|existing|current)\b)*$`;
const CITES = String.raw`per|see|cf\.?|according to|(?<!the )following|follow|based on`;
/** "(per the edge case in spec.md)" cites, but "limits per user in README.md" does not. */
const CITED = new RegExp(String.raw`[(,;] ?(?:${CITES})\b[^(),;]*\b(?:in|of|from)${GAP}`, 'i');
const ANY_CITES = new RegExp(String.raw` (?:${CITES})(?: [\w-]+){0,3} in${GAP}`);
const READ = new RegExp(
  String.raw`\b(?:${CITES}|mirror(?:s|ing)?|similar to|same as|modell?ed (?:on|after)|as in|(?:un)?like|ref(?:erence)?s?(?=\**:)|` +
    String.raw`(?:follow\w*|mirror\w*|match\w*|per)(?: [\w-]+){0,3} (?:pattern|convention|style|approach|example)s?(?: \w+ed)? (?:in|of|from|as)|` +
    String.raw`(?:described|specified|outlined|as (?:defined|documented|shown|listed|done)) (?:in|by)|` +
    String.raw`copy [^;.]{0,80}from|(?:do not|don't|without|never) (?:modify|chang|edit|touch)\w*)${GAP}`,
  'i',
);
const EDIT = new RegExp(
  String.raw`(?:\b(?:update|amend|edit|write|create|revise|fix|extend|refresh|finali[sz]e|correct|add|files?)|更新|编写)${GAP}`,
  'i',
);
const RECORD = new RegExp(
  String.raw`(?:^|[;.,] |\band |\bthen )(?:document|record|append|note|log|add|update|write|capture|mark|define|\w+\b[^;]*\bsection(?= in))\b[^;]*\b(?:in|to|into)${GAP}`,
  'i',
);
const EDIT_AFTER = /^[`\s]*[にをへの][^`]{0,60}(?:更新|追加|追記|作成|記載|記録)/;
const LIST_GAP = /^[`\s]*(?:,|,? ?and|or|&)[`\s]*$/;

const PLACE = new RegExp(String.raw`\b(?:in|into|to)${GAP}`);

/** Splits the paths that a task names into those it writes and those it only reads. When unsure, it writes. */
export function readFiles(text: string, places: Places, onlyChecks: () => boolean) {
  const writes: Mention[] = [];
  const reads: Mention[] = [];
  const mentions = withoutPatterns(findPaths(text, places), text);
  for (const [at, mention] of mentions.entries()) {
    const { path, start, end, inCode } = mention;
    const previous = mentions[at - 1];
    const before = text.slice(Math.max(0, start - 200), start);
    if (isLibrary(mention, mentions[at + 1], text, places)) continue;
    const gap = before.slice(Math.max(0, before.length - (start - (previous?.end ?? 0))));
    const listed = previous && LIST_GAP.test(gap);
    const cited =
      READ.test(before.slice(-90)) ||
      (path.endsWith('.md') && (listed ? reads.at(-1) === previous : CITED.test(before)));
    // An import climbs from the task's own file, not from the project's root.
    const imported = at > 0 && path.startsWith('../') && /\bfrom \W?$/.test(before);
    let written = !cited && !inCode && !imported && !TASK_LIST.test(path);
    if (written && DESIGN_DOCUMENT.test(path)) {
      // The template's closing "in PATH" gives the task's file in any language. English citations use the short name.
      const lead = path.startsWith('specs/') ? /(?<!ed) in `?$/ : /[^\p{ASCII}\P{L}] in `?$/u;
      const closes = mentions.length === 1 && path.endsWith('.md') && /^[`.]* *(?:$|[\n(])/.test(text.slice(end));
      const isPlace = closes && lead.test(before) && !onlyChecks();
      // "Add … in spec.md" only mentions that file if the verb already applies to an earlier path, or a word such as "per" cites it.
      const spent = previous && writes.at(-1) === previous && !path.endsWith(previous.path);
      const records = RECORD.test(spent ? gap : before) && !ANY_CITES.test(gap);
      const edited = EDIT.test(before) || records || EDIT_AFTER.test(text.slice(end, end + 80));
      written = listed ? writes.at(-1) === previous : edited || isPlace;
    }
    (written ? writes : reads).push(mention);
  }
  const paths = (mentions: Mention[]) => [...new Set(mentions.map((mention) => mention.path))];
  const all = paths(intoFolder(writes, text));
  // "Create user.py in src/models/user.py" names one file twice.
  const names = new Set(all.flatMap((path) => /\/([^/]+)$/.exec(path)?.[1] ?? []));
  const written = all.filter((path) => !names.has(path));
  return { writes: written, reads: paths(reads).filter((path) => !written.includes(path)) };
}

/** `Passport.js` may be a library, and `Header.js` a file. The project, the rest of the list or the sentence tells. */
function isLibrary({ path, start, end }: Mention, next: Mention | undefined, text: string, places: Places): boolean {
  const isSpeltSo = (name: string) => /^[A-Z]\w*\.js$/.test(name);
  if (!isSpeltSo(path) || places.has(path) || places.names.includes(path)) return false;
  const before = text.slice(Math.max(0, start - 200), start);
  if (/\b(?:with|using|via|use|install|an?) \W?$/i.test(before)) return true;
  if (PLACE.test(before) || before.endsWith('`')) return false;
  // In "Configure Passport.js in src/auth.js" the work has another file for its place.
  if (next && /\bin `?$/.test(text.slice(end, next.start))) return /\.\w+$/.test(next.path);
  return !EDIT.test(before) && places.names.length > 0 && !places.names.some(isSpeltSo);
}

/** "Add dist/ and .env to .gitignore" and "Create .gitignore with *.log" write one file. */
function withoutPatterns(mentions: Mention[], text: string): Mention[] {
  const at = mentions.findIndex(({ path }) => /(?:^|\/)\.\w+ignore$/.test(path));
  if (at < 0) return mentions;
  const gap = (index: number) => text.slice(mentions[index]!.end, mentions[index + 1]!.start);
  let first = at;
  if (at > 0 && /^`?(?: \w+)? (?:to|in) (?:\w+ )?`?$/.test(gap(at - 1)))
    for (first--; first > 0 && LIST_GAP.test(gap(first - 1)); ) first--;
  let last = at;
  while (last + 1 < mentions.length && LIST_GAP.test(gap(last))) last++;
  const isPattern = ({ path }: Mention) => /\*|\/$|^\.env(?!.*example)|\.(?:db|lock)$/.test(path);
  return mentions.filter((mention, index) => index < first || (index >= at && (index <= last || !isPattern(mention))));
}

/** "Create User.cs in src/Models/" writes one file, not the whole folder. */
function intoFolder(mentions: Mention[], text: string): Mention[] {
  const [folder, ...others] = mentions.filter(({ path }) => path.endsWith('/'));
  if (!folder || others.length > 0) return mentions;
  const names = mentions.filter(({ path, start }) => !path.startsWith(folder.path) && start < folder.start);
  const last = names.at(-1);
  const joint = last?.path.includes('/') ? /^`? (?:in|under) `?$/ : /^`?(?: [\w-]+){0,3} (?:in|under) `?$/;
  if (!last || !joint.test(text.slice(last.end, folder.start))) return mentions;
  const listed = names.filter((name, at) => name === last || LIST_GAP.test(text.slice(name.end, names[at + 1]!.start)));
  return mentions
    .filter((mention) => mention !== folder)
    .map((mention) => (listed.includes(mention) ? { ...mention, path: folder.path + mention.path } : mention));
}
