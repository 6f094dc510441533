// "Your answers": how many there are, the student's name, and the sheet to hand in.

import { element, saveFile, setText } from "../common/dom.js";
import { button } from "../common/inputs.js";
import { AnswerRecord, stepKey } from "../session/answer_record.js";

const KEPT = "They are kept in this browser. The sheet has your first and last answer to each step.";
const NOT_KEPT = "This browser cannot keep your answers. Download the sheet before you leave the page.";
const KEPT_APART =
  "From a disk, Firefox keeps each page's answers apart. Move by the course's own links, not by Back, " +
  "and download the sheet before you stop.";

export const answerRecord = new AnswerRecord();
// The app names its latest answers in every message, since a message can be overtaken by the next.
const notedAnswers = new Set();

// The store's `answers` has the `course`. From the app it may also have the answers that were just `given`,
// and `wantsEarlier` until Python has been told of those from an earlier visit.
export class AnswersPanel {
  constructor(store, submit) {
    Object.assign(this, { store, submit });
    this.count = element("summary");
    this.student = element("input", { type: "text", maxlength: 100, oninput: () => answerRecord.setStudent(this.student.value) });
    this.warning = element("p", { class: "gs-warning", role: "status" }, NOT_KEPT);
    const download = () => saveFile("goodsim-answers.csv", answerRecord.sheet(store.answers.course), "text/csv");
    const name = element("label", { class: "gs-setting" }, "Your name ", this.student);
    const buttons = [button("Download the sheet", download), button("Forget my answers", () => this.forget())];
    const parts = [element("p", { class: "gs-reading" }, KEPT), name, element("div", { class: "gs-tools" }, ...buttons)];
    this.root = element("div", { class: "gs-answers" }, element("details", {}, this.count, ...parts), this.warning);
    const isKeptApart = location.protocol === "file:" && navigator.userAgent.includes("Firefox");
    if (isKeptApart) this.root.append(element("p", { class: "gs-reading" }, KEPT_APART));
    addEventListener("storage", () => this.root.isConnected && store.changed());
  }

  forget() {
    if (!confirm("Forget all your answers, and your name? This cannot be undone.")) return;
    answerRecord.forget();
    this.submit({ forget: true });
    this.root.dispatchEvent(new Event("goodsim-forgotten", { bubbles: true }));
  }

  draw() {
    const { course, given, wantsEarlier } = this.store.answers;
    for (const { id, lesson, step, answer } of given ?? []) {
      if (!notedAnswers.has(id)) answerRecord.setAnswer(stepKey(lesson, step), answer);
      notedAnswers.add(id);
    }
    const keys = course.flatMap(({ name, steps }) => steps.map((_, at) => stepKey(name, at + 1)));
    const { steps, student } = answerRecord.read();
    const earlier = wantsEarlier ? keys.map((key) => [key, answerRecord.choice(key)]).filter(([, choice]) => choice) : [];
    if (earlier.length && !("earlier" in this.store.held)) this.submit({ earlier: Object.fromEntries(earlier) });
    setText(this.count, `Your answers: ${keys.filter((key) => steps[key]).length} of ${keys.length}`);
    if (document.activeElement !== this.student) this.student.value = student;
    this.warning.hidden = answerRecord.isKept;
  }
}
