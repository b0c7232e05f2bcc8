import { type ReactNode, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { Icon } from "@/components/ui/icon";
import { LoadError, Notice } from "@/components/ui/notice";
import { type Options, useOptions } from "@/components/ui/use-options";
import { CommandButton } from "@/lab/commands/command-button";
import { act } from "@/lab/session/actions";
import { shown, useLab, useSession } from "@/lab/session/store";
import { closeDialog } from "@/lab/view";
import { api, toFault } from "@/lib/api";
import { count, plural } from "@/lib/format";
import { useResource, useTask } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { ModelInfo } from "@/lib/wire.gen";
import { abilities, idOf, namedIn, priceText, search, tuningText, windowText } from "./model-text";

/** How many of a provider's models show before the person asks for more, and how many more then come. */
const [firstShown, moreShown] = [6, 50];

interface Row {
  id: string;
  content: ReactNode;
  pick: () => void;
}

const linkRow = (id: string, text: string, pick: () => void): Row => ({
  id,
  content: <span className="pl-5.5 font-medium text-accent">{text}</span>,
  pick,
});

/** What the server said of a typed name. Usable means that it may be tried all the same. */
interface NameProblem {
  name: string;
  message: string;
  usable: boolean;
}

/** What is wrong with the selected model's name, so that the nearest ones are offered at once. */
function presentProblem(): NameProblem | undefined {
  const { selectedModel: name, steps } = shown();
  const last = steps.at(-1);
  const refused = last?.errorCode === "unknown_model" && last.modelId === name ? last.error : undefined;
  const message = useLab.getState().modelProblem ?? refused;
  return message ? { name, message, usable: false } : undefined;
}

const setup = async () => (role === "owner" ? api.setup() : undefined);

/** Makes a model the session's, and first asks the server about a name that was typed. */
function useChoice(selected: string) {
  const [problem, setProblem] = useState(presentProblem);
  const task = useTask();
  const save = async (selectedModel: string) => {
    if (selectedModel !== selected) await act({ type: "settings:update", selectedModel });
    closeDialog();
  };
  const tryName = (name: string, onProblem: () => void) =>
    task.run(async () => {
      const found = await api.modelInfo(name).then(
        (info) => ({ message: info.notice, usable: true }),
        (error) => ({ message: toFault(error).message, usable: false }),
      );
      if (!found.message) return save(name);
      setProblem({ name, message: found.message, usable: found.usable });
      onProblem();
    });
  const choose = (name: string) => task.run(() => save(name));
  return { problem, forgetProblem: () => setProblem(undefined), choose, tryName, task };
}

export function ModelPicker() {
  const selected = useSession((s) => s.selectedModel);
  const tuning = useSession((s) => tuningText(s.tuning));
  const list = useResource(api.models);
  const providers = useResource(setup).data?.providers;
  const [query, setQuery] = useState("");
  const [limits, setLimits] = useState<Record<string, number>>({});
  const listed = list.data?.models ?? [];
  const inUse = useLab((lab) => lab.model);
  const models = !list.data || !inUse || listed.some(({ name }) => name === inUse.name) ? listed : [inUse, ...listed];
  const typed = query.trim();

  const { problem, forgetProblem, choose, tryName, task } = useChoice(selected);

  const modelRow = (model: ModelInfo, label: string): Row => ({
    id: model.name,
    content: <Model model={model} label={label} inUse={model.name === selected} />,
    pick: () => choose(model.name),
  });

  const nearest = problem ? namedIn(problem.message, problem.name, listed) : [];
  const groups = search(models, typed, selected).map(({ provider, models: found }) => {
    const limit = limits[provider] ?? firstShown;
    const rows = found.slice(0, limit).map((model) => modelRow(model, idOf(model.name)));
    const showMore = () => {
      setLimits({ ...limits, [provider]: limit + moreShown });
      listbox.setActiveId(found[limit]?.name);
    };
    if (found.length > limit)
      rows.push(linkRow(`more ${provider}`, `Show more (${count(found.length - limit)} left)`, showMore));
    const label = providers?.find(({ id }) => id === provider)?.label;
    return { title: label ?? (provider === "local" ? "On this computer" : provider), rows };
  });
  const isName = typed.includes("/") || (typed !== "" && list.data && groups.length === 0);
  const unlisted = isName && !models.some(({ name }) => name === typed) && problem?.usable !== false;
  const asTyped = linkRow("typed", `${problem ? "Use" : "Try"} “${typed}”`, () =>
    problem ? choose(typed) : tryName(typed, () => listbox.setActiveId(undefined)),
  );
  const sections = [
    {
      title: "Nearest names",
      rows: nearest.map((model) => ({ ...modelRow(model, model.name), id: `near ${model.name}` })),
    },
    ...groups,
    { title: "Not in the list", rows: unlisted ? [asTyped] : [] },
  ].filter(({ rows }) => rows.length > 0);
  const listbox = useOptions(
    sections.flatMap((section) => section.rows),
    (row) => row.pick(),
  );

  return (
    <Dialog
      width="medium"
      title="Choose a model"
      description="It answers from the next step, and your cards stay as they are. Prices are for a million tokens."
    >
      <input
        data-autofocus
        role="combobox"
        aria-label="Model"
        aria-expanded={sections.length > 0}
        placeholder="Search, or type provider/model"
        autoCapitalize="off"
        spellCheck={false}
        className="field"
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          forgetProblem();
          listbox.setActiveId(undefined);
        }}
        onKeyDown={listbox.onKeyDown}
        {...listbox.field}
      />
      <LoadError resource={list} />
      {problem && <Notice tone={problem.usable ? "warn" : "danger"}>{problem.message}</Notice>}
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
      {sections.length > 0 && <Listbox sections={sections} listbox={listbox} />}
      <p role="status" className="text-muted text-sm empty:hidden">
        {list.loading && "Asking for the list of models…"}
        {task.working && "Checking…"}
        {list.data &&
          sections.length === 0 &&
          !problem &&
          (role === "learner" ? "Your class has no live model. Ask your teacher." : "No model is set up yet.")}
      </p>
      <Problems problems={list.data?.problems ?? []} />
      <div className="flex flex-wrap items-center gap-x-3 border-t pt-3">
        <CommandButton id="tuning" variant="link" />
        <span className="data flex-1">{tuning}</span>
        <CommandButton id="setup" variant="link" />
      </div>
    </Dialog>
  );
}

const Listbox = ({ sections, listbox }: { sections: { title: string; rows: Row[] }[]; listbox: Options<Row> }) => (
  <div {...listbox.list} role="listbox" aria-label="Models" className="max-h-[28rem] min-h-16 overflow-y-auto">
    {sections.map(({ title, rows }) => (
      // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot stand in a listbox
      <div key={title} role="group" aria-label={title} className="not-first:mt-2">
        <p aria-hidden className="px-2 pb-0.5 font-semibold text-muted text-xs">
          {title}
        </p>
        {rows.map((row) => (
          <div
            key={row.id}
            {...listbox.option(row)}
            className="min-h-8 cursor-pointer scroll-mt-6 rounded-md px-2 py-1.5 text-sm hover:bg-well aria-selected:bg-accent-soft"
          >
            {row.content}
          </div>
        ))}
      </div>
    ))}
  </div>
);

function Model({ model, label, inUse }: { model: ModelInfo; label: string; inUse: boolean }) {
  return (
    <span className="flex gap-2">
      <Icon name="check" className={`mt-0.5 size-3.5 text-accent ${inUse ? "" : "invisible"}`} />
      <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3">
        <span className="font-medium">
          {label}
          {inUse && <span className="sr-only"> (in use)</span>}
        </span>{" "}
        <span className="text-muted text-xs">{abilities(model).join(", ")}</span>{" "}
        <span className="data max-sm:w-full sm:ml-auto">
          {windowText(model)} · {priceText(model)}
        </span>{" "}
        {model.notice && <span className="w-full text-warn text-xs">{model.notice}</span>}
      </span>
    </span>
  );
}

function Problems({ problems }: { problems: string[] }) {
  if (problems.length === 0) return null;
  return (
    <details className="text-sm">
      <summary className="w-fit cursor-pointer rounded py-0.5 text-warn">
        {plural(problems.length, "provider")} gave no list
      </summary>
      {problems.map((problem) => (
        <p key={problem} className="mt-1 text-muted">
          {problem}
        </p>
      ))}
    </details>
  );
}
