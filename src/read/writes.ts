import { findPaths, type Mention } from './paths.ts';

const DESIGN_DOCUMENT =
  /(?:^|\/)(?:spec|plan|research|data-model|quickstart|constitution|clarifications)\.md$|^(?:specs\/[^/]+\/)?(?:contracts|checklists)\/(?:$|.*\.(?:md|ya?ml|json)$)/i;
const TASK_LIST = /^(?:specs\/[^/]+\/)?tasks\.md$/;
const GAP = String.raw`(?:[\s:\x60"(\[*]|\b(?:the|existing|current)\b)*$`;
const READ = new RegExp(
  String.raw`\b(?:per|see|cf\.?|according to|(?<!the )following|follow|based on|mirror(?:s|ing)?|similar to|same as|modell?ed (?:on|after)|as in|(?:un)?like|references?(?=\**:)|refs?(?=\**:)|` +
    String.raw`(?:follow\w*|mirror\w*|match\w*|per)(?: [\w-]+){0,3} (?:pattern|convention|style|approach|precedent|example)s?(?: \w+ed)? (?:in|of|from|as)|` +
    String.raw`(?:described|specified|outlined|as (?:defined|documented|shown|listed|done)) (?:in|by)|` +
    String.raw`(?:do not|don't|without|never) (?:modify|chang|edit|touch)\w*)${GAP}`,
  'i',
);
const EDIT = new RegExp(
  String.raw`(?:\b(?:update|amend|edit|write|create|revise|fix|extend|refresh|finali[sz]e|correct|add|draft|files?)|更新|编写)${GAP}`,
  'i',
);
const RECORD = new RegExp(
  String.raw`(?:^|[;.,] |\band |\bthen )(?:document|record|append|note|log|add|update|write|capture|mark|define)\b[^;]*\b(?:in|to|into)${GAP}`,
  'i',
);
const SECTION = new RegExp(
  String.raw`^(?:create|draft|include)\b[^;]*\b(?:section|chapter|guide|appendix) in${GAP}`,
  'i',
);
const EDIT_AFTER = /^[`\s]*[にをへの][^`]{0,60}(?:更新|追加|追記|作成|記載|記録)/;
const LIST_GAP = /^[`\s]*(?:,|,? ?and|or|&)[`\s]*$/;

/** Splits the paths that a task names into those it writes and those it only reads. When unsure, it writes. */
export function readFiles(text: string, roots: ReadonlySet<string>): { writes: string[]; reads: string[] } {
  const writes: Mention[] = [];
  const reads: Mention[] = [];
  let previous: Mention | undefined;
  for (const mention of findPaths(text, roots)) {
    const before = text.slice(Math.max(0, mention.start - 200), mention.start);
    const design = DESIGN_DOCUMENT.test(mention.path);
    const listed = previous && LIST_GAP.test(text.slice(previous.end, mention.start));
    let written = !READ.test(before.slice(-90)) && !TASK_LIST.test(mention.path);
    if (written && design) {
      const edited =
        EDIT.test(before) ||
        RECORD.test(before) ||
        SECTION.test(before) ||
        EDIT_AFTER.test(text.slice(mention.end, mention.end + 80));
      written = listed ? writes.at(-1) === previous : edited;
    }
    (written ? writes : reads).push(mention);
    previous = mention;
  }
  const paths = (mentions: Mention[]) => [...new Set(mentions.map((mention) => mention.path))];
  const written = withoutBareRepeats(paths(intoFolder(writes, text)));
  return { writes: written, reads: paths(reads).filter((path) => !written.includes(path)) };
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

/** "Create user.py in src/models/user.py" names one file twice. */
function withoutBareRepeats(paths: string[]): string[] {
  const names = new Set(
    paths.filter((path) => path.includes('/')).map((path) => path.slice(path.lastIndexOf('/') + 1)),
  );
  return paths.filter((path) => !names.has(path));
}
