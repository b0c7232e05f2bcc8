import { type FunctionComponent, useId } from "react";
import { Button } from "@/components/ui/button";
import { Choices } from "@/components/ui/choices";
import { Disclosure } from "@/components/ui/disclosure";
import { TextArea, TextField } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import type { CellCase, CellGoal, LessonForm, TaskForm } from "@/lib/wire.gen";
import { code, type Editing, grows, linesOf, More, Ordered, Rows, Section, Tick, textOf } from "./parts";

const mostTasks = 20;

const mainKinds: [string, string][] = [
  ["answer", "The model’s answer"],
  ["choose", "Multiple choice"],
  ["write", "Written answer"],
  ["cell", "A cell’s result"],
];

const kinds: [string, string][] = [
  ...mainKinds,
  ["message", "Send a message"],
  ["tools", "Run the tools"],
  ["summarize", "Summarize a card"],
  ["branch", "Make a branch"],
  ["snapshot", "Save a snapshot"],
  ["repeat", "Use Run ×N"],
  ["why", "Use Why?"],
];

const blank = (kind: string): TaskForm => ({
  kind,
  text: "",
  hints: [],
  learned: "",
  says: [],
  omits: [],
  sees: [],
  hides: [],
  guess: "",
  guessRight: false,
  choices: kind === "choose" ? ["", "", ""] : [],
  cell: {},
  more: "",
});

function AnswerFields(task: Editing<TaskForm>) {
  const { value, change } = task;
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-2">
        <TextArea label="Done when the answer says" {...linesOf(task, "says")} />
        <TextArea label="…and does not say" {...linesOf(task, "omits")} />
        <TextArea label="The model must be given" {...linesOf(task, "sees")} />
        <TextArea label="…and must not be given" {...linesOf(task, "hides")} />
      </div>
      <p className="-mt-2 text-muted text-xs">
        One word or phrase to a line. Write 8|eight for either, and leak* for a word’s beginning. With all four empty,
        any answer will do.
      </p>
      <TextField label="First, the learner guesses whether it will say (optional)" {...textOf(task, "guess")} />
      {value.guess && (
        <Tick
          label="They go on only once a guess is right"
          on={value.guessRight}
          onChange={(guessRight) => change({ guessRight })}
        />
      )}
    </>
  );
}

function ChoiceFields({ value: { choices, right }, change }: Editing<TaskForm>) {
  const name = useId();
  const set = (choices: string[], removed = Infinity) =>
    change({ choices, right: right === undefined || right === removed ? undefined : right - Number(removed < right) });
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium text-sm">Choices, in the order shown. Mark the right one.</legend>
      <Rows noun="choice" items={choices} blank="" most={8} onChange={set}>
        {(choice, reword, place) => (
          <div className="flex items-center gap-2">
            <input
              type="radio"
              name={name}
              aria-label={`Choice ${place + 1} is right`}
              className="size-6 shrink-0 accent-accent"
              checked={place === right}
              onChange={() => change({ right: place })}
            />
            <input
              aria-label={`Choice ${place + 1}`}
              dir="auto"
              autoComplete="off"
              className="field"
              value={choice}
              onChange={({ target }) => reword(target.value)}
            />
          </div>
        )}
      </Rows>
    </fieldset>
  );
}

const WrittenNote = () => (
  <p className="text-muted text-sm">
    Any words let the learner go on. You read them in their session and in the sheet.
  </p>
);

function CellFields(task: Editing<TaskForm>) {
  const value = task.value.cell;
  const cell: Editing<CellGoal> = { value, change: (fields) => task.change({ cell: { ...value, ...fields } }) };
  const noCase: CellCase = { input: [], prints: "" };
  return (
    <>
      <Choices
        legend="Language"
        value={value.language ?? "javascript"}
        options={[
          ["javascript", "JavaScript"],
          ["python", "Python"],
        ]}
        onChange={(language) => cell.change({ language })}
      />
      <TextArea
        label="The code that the cell starts with"
        hint="Leave it empty to go on in the cell of an earlier task."
        {...textOf(cell, "code")}
        {...code}
      />
      <Tick
        label="The learner predicts what it prints, and then runs it unchanged"
        on={value.predict === true}
        onChange={(predict) => cell.change({ predict })}
      />
      <TextArea label="Or they change it until it prints" {...textOf(cell, "prints")} {...code} />
      <Disclosure title="Unseen cases, and code that must stay" open={Boolean(value.cases || value.keeps)}>
        <Rows
          noun="case"
          items={value.cases ?? []}
          blank={noCase}
          most={12}
          onChange={(cases) => cell.change({ cases })}
        >
          {(one, set, place) => {
            const editing: Editing<CellCase> = { value: one, change: (fields) => set({ ...one, ...fields }) };
            return (
              <div className="grid gap-2 sm:grid-cols-2">
                <TextArea label={`Case ${place + 1}: the lines typed`} {...linesOf(editing, "input")} {...code} />
                <TextArea label={`Case ${place + 1}: it must print`} {...textOf(editing, "prints")} {...code} />
              </div>
            );
          }}
        </Rows>
        <TextArea label="Code that must stay, one piece to a line" {...linesOf(cell, "keeps")} {...code} />
      </Disclosure>
    </>
  );
}

const fieldsOf: Record<string, FunctionComponent<Editing<TaskForm>>> = {
  answer: AnswerFields,
  choose: ChoiceFields,
  write: WrittenNote,
  cell: CellFields,
};

function Kind({ value: { kind }, change }: Editing<TaskForm>) {
  const options = kinds.some(([known]) => known === kind) ? kinds : [...kinds, kind];
  return <Select aria-label="Kind of task" value={kind} options={options} onChange={(kind) => change({ kind })} />;
}

function Task(task: Editing<TaskForm>) {
  const { kind, hints } = task.value;
  const Fields = fieldsOf[kind];
  const label = kind === "choose" || kind === "write" ? "The question" : "What should the learner do?";
  return (
    <>
      <TextArea label={label} required {...grows} {...textOf(task, "text")} />
      {Fields && <Fields {...task} />}
      <TextArea label="Said once it is done (optional)" {...grows} {...textOf(task, "learned")} />
      <Rows noun="hint" items={hints} blank="" most={10} onChange={(hints) => task.change({ hints })}>
        {(hint, set, place) => <TextField label={`Hint ${place + 1}`} dir="auto" value={hint} onChange={set} />}
      </Rows>
      <More {...task} example='check.calls = "calculator"' />
    </>
  );
}

export function Tasks({ value: { tasks }, change }: Editing<LessonForm>) {
  return (
    <Section title="Tasks" about={`Learners do them in order. A lesson holds from 1 to ${mostTasks}.`}>
      <Ordered noun="Task" items={tasks} onChange={(tasks) => change({ tasks })} beside={(task) => <Kind {...task} />}>
        {(task) => <Task {...task} />}
      </Ordered>
      {tasks.length < mostTasks && (
        <fieldset className="flex min-w-0 flex-wrap gap-2">
          <legend className="mb-1 font-medium text-sm">Add a task</legend>
          {mainKinds.map(([kind, label]) => (
            <Button key={kind} onClick={() => change({ tasks: [...tasks, blank(kind)] })}>
              {label}
            </Button>
          ))}
        </fieldset>
      )}
    </Section>
  );
}
