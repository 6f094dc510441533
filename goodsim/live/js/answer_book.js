// A student's answers, kept in this browser. docs/teaching.md describes the record.

const BOOK_KEY = "goodsim-answers";
const BOOK_VERSION = 1;
const SHEET_HEAD = [
  ...["student", "lesson", "title", "step", "question"],
  ...["first answer", "right at first", "answered at", "last answer", "tries"],
];

function isBook(book) {
  const isAnswer = (answer) => typeof answer?.words === "string";
  const isEntry = (entry) => isAnswer(entry?.first) && isAnswer(entry.last) && Number.isFinite(entry.changed);
  return book?.version === BOOK_VERSION && typeof book.student === "string" && Object.values(book.steps ?? [null]).every(isEntry);
}

// Text that a spreadsheet would run as a formula gets a leading apostrophe.
function sheetCell(value) {
  return `"${String(value).replace(/^(?=\s*[=@+-]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

export function stepKey(lesson, step) {
  return `${lesson}/${step}`;
}

export class AnswerBook {
  // Where the browser keeps nothing, this lasts as long as the page.
  book = { version: BOOK_VERSION, student: "", named: 0, forgotten: 0, steps: {} };
  isKept = true;

  // It is read anew each time, since another tab may have written to it.
  read() {
    try {
      const text = localStorage.getItem(BOOK_KEY);
      const stored = text === null ? this.book : JSON.parse(text);
      // What a later version wrote, or what is damaged, is left as it is.
      if (!isBook(stored)) this.isKept = false;
      else if (this.isKept) this.book = stored;
    } catch {
      this.isKept = false;
    }
    return this.book;
  }

  change(edit) {
    edit(this.read());
    this.save();
  }

  save() {
    try {
      if (this.isKept) localStorage.setItem(BOOK_KEY, JSON.stringify(this.book));
    } catch {
      this.isKept = false;
    }
  }

  // `answer` is { choice, words, isRight }, or null when the question is asked again.
  note(key, answer) {
    this.change(({ steps }) => {
      const [entry, time] = [steps[key], Date.now()];
      if (!entry && !answer) return;
      const first = entry?.first ?? { ...answer, time };
      steps[key] = { first, last: answer ?? entry.last, tries: (entry?.tries ?? 0) + (answer ? 1 : 0), isOpen: !answer, changed: time };
    });
  }

  // The text of the choice that stands for a step, if any does.
  choice(key) {
    const entry = this.read().steps[key];
    return entry && !entry.isOpen ? entry.last.choice : null;
  }

  sign(student) {
    this.change((book) => Object.assign(book, { student, named: Date.now() }));
  }

  // This alone replaces a record that cannot be read.
  forget() {
    this.book = { version: BOOK_VERSION, student: "", named: Date.now(), forgotten: Date.now(), steps: {} };
    this.isKept = true;
    this.save();
  }

  // Takes in another page's copy. Of two entries, the later one counts.
  merge(other) {
    if (!isBook(other)) return;
    this.change((book) => {
      if (other.named > book.named) Object.assign(book, { student: other.student, named: other.named });
      book.forgotten = Math.max(book.forgotten, Number(other.forgotten) || 0);
      const entries = [...Object.entries(book.steps), ...Object.entries(other.steps)].filter(([, { changed }]) => changed > book.forgotten);
      book.steps = Object.fromEntries(entries.sort(([, first], [, second]) => first.changed - second.changed));
    });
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
