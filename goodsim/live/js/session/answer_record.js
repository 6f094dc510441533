// A student's answers, kept in this browser. docs/teaching.md describes the record.

const RECORD_KEY = "goodsim-answers";
const RECORD_VERSION = 1;
const SHEET_HEAD = [
  ...["student", "lesson", "title", "step", "question"],
  ...["first answer", "right at first", "answered at", "last answer", "tries"],
];

function isRecord(record) {
  const isAnswer = (answer) => typeof answer?.words === "string";
  const isEntry = (entry) => isAnswer(entry?.first) && isAnswer(entry.last) && Number.isFinite(entry.changed);
  return record?.version === RECORD_VERSION && typeof record.student === "string" && Object.values(record.steps ?? [null]).every(isEntry);
}

// Text that a spreadsheet would run as a formula gets a leading apostrophe.
function sheetCell(value) {
  return `"${String(value).replace(/^(?=\s*[=@+-]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

export function stepKey(lesson, step) {
  return `${lesson}/${step}`;
}

export class AnswerRecord {
  // The copy in memory, which is all there is where the browser refuses storage.
  record = { version: RECORD_VERSION, student: "", named: 0, forgotten: 0, steps: {} };
  isKept = true;

  // Read the record from storage each time, since another tab may have written to it.
  read() {
    try {
      const text = localStorage.getItem(RECORD_KEY);
      const stored = text === null ? this.record : JSON.parse(text);
      // What a later version wrote, or what is damaged, is left as it is.
      if (!isRecord(stored)) this.isKept = false;
      else if (this.isKept) this.record = stored;
    } catch {
      this.isKept = false;
    }
    return this.record;
  }

  save() {
    try {
      if (this.isKept) localStorage.setItem(RECORD_KEY, JSON.stringify(this.record));
    } catch {
      this.isKept = false;
    }
  }

  // `answer` is { choice, words, isRight }, or null when the question is asked again.
  setAnswer(key, answer) {
    const { steps } = this.read();
    const [entry, time] = [steps[key], Date.now()];
    if (!entry && !answer) return;
    const first = entry?.first ?? { ...answer, time };
    steps[key] = { first, last: answer ?? entry.last, tries: (entry?.tries ?? 0) + (answer ? 1 : 0), isOpen: !answer, changed: time };
    this.save();
  }

  // The text of the choice that stands for a step, if any does.
  choice(key) {
    const entry = this.read().steps[key];
    return entry && !entry.isOpen ? entry.last.choice : null;
  }

  setStudent(student) {
    Object.assign(this.read(), { student, named: Date.now() });
    this.save();
  }

  // Erase every answer. Only this overwrites a record that cannot be read.
  forget() {
    this.record = { version: RECORD_VERSION, student: "", named: Date.now(), forgotten: Date.now(), steps: {} };
    this.isKept = true;
    this.save();
  }

  // Merge another page's copy. Of two entries for a step, the later one counts.
  merge(other) {
    if (!isRecord(other)) return;
    const record = this.read();
    if (other.named > record.named) Object.assign(record, { student: other.student, named: other.named });
    record.forgotten = Math.max(record.forgotten, Number(other.forgotten) || 0);
    const entries = [record.steps, other.steps].flatMap(Object.entries).filter(([, { changed }]) => changed > record.forgotten);
    record.steps = Object.fromEntries(entries.sort(([, first], [, second]) => first.changed - second.changed));
    this.save();
  }

  // CSV, with a row for every question of the course. Excel needs the byte order mark.
  sheet(course) {
    const { student, steps } = this.read();
    const rows = course.flatMap(({ name, title, steps: questions }) =>
      questions.map((question, at) => {
        const { first, last, tries } = steps[stepKey(name, at + 1)] ?? {};
        const given = first && [first.words, first.isRight ? "yes" : "no", new Date(first.time).toJSON() ?? "", last.words, tries];
        return [student, name, title, at + 1, question, ...(given ?? ["", "", "", "", 0])];
      }),
    );
    return `\ufeff${[SHEET_HEAD, ...rows].map((row) => row.map(sheetCell).join(",")).join("\r\n")}\r\n`;
  }
}
