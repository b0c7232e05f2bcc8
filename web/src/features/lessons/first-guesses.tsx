import type { LessonStatus, LessonTask } from "@/lib/wire.gen";

const verdicts = {
  right: "Your first guess was right. ",
  wrong: "Your first guess was not right. ",
  seen: "You had seen the answer before, so this was practice. ",
};

export const firstGuessText = (task?: LessonTask) => task?.first && verdicts[task.first];

/** What a finished lesson has shown, which only first guesses can. */
export function FirstGuesses({ status: { tasks, earned } }: { status: LessonStatus }) {
  // Practice is left out, as it is on the teacher's sheet.
  const asked = tasks.filter(({ first }) => first && first !== "seen").length;
  const practised = tasks.some(({ first }) => first === "seen");
  const right = tasks.filter(({ first }) => first === "right").length;
  if (asked === 0 && !practised) return null;
  return (
    <p>
      {asked > 0 && `Right at the first guess: ${right} of ${asked}. `}
      {earned && <b className="font-semibold">{earned}</b>}
      {(right < asked || practised) &&
        "Only a first guess at something new counts, so playing again does not change this."}
    </p>
  );
}
