import { Link } from "@tanstack/react-router";
import { use, useState } from "react";
import { TakenList } from "@/components/taken-list";
import { Button, LinkButton } from "@/components/ui/button";
import { CloseDialog, Dialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useTask } from "@/lib/hooks";
import { useWork, useWorkState } from "../work/use-work";

export function PrivacyDialog() {
  const work = useWork();
  const record = useWorkState((state) => state.record);
  const [words, setWords] = useState("");
  const [outcome, setOutcome] = useState("");
  const task = useTask();
  const hide = (text: string) =>
    task.run(async () => {
      const saved = () => JSON.stringify(work.state.record).split("[hidden]").length;
      const before = saved();
      await work.hide(text);
      setWords("");
      setOutcome(
        saved() > before
          ? `“${text}” is now hidden in your saved work.`
          : `“${text}” was not found in your saved work. Check the spelling, and use whole words.`,
      );
    });
  return (
    <Dialog
      holdsInput
      title="Hide personal details"
      description="Glassbox checks for common personal details, but it misses some. You know best what could point to you or someone you know."
    >
      <Form className="flex flex-col gap-2" onSubmit={() => words.trim() && hide(words.trim())}>
        <TextField
          label="A word or name to hide"
          hint="It is taken out of all your saved work and your chat. It cannot be taken back from an AI that has already seen it."
          value={words}
          onChange={setWords}
          required
          data-autofocus
        />
        <Button type="submit" variant="primary" className="self-start" aria-disabled={task.working}>
          Hide it everywhere
        </Button>
      </Form>
      {task.error ? (
        <Notice tone="danger">{task.error.message}</Notice>
      ) : (
        outcome && <Notice tone="info">{outcome}</Notice>
      )}
      {work.taken.length > 0 && (
        <section className="border-t pt-3 text-sm">
          <h3 className="font-semibold">Left out so far</h3>
          <TakenList
            taken={work.taken}
            isHidden={work.isHidden}
            onKeep={(taken) => task.run(() => work.keep(taken).then(() => setOutcome("")))}
          />
        </section>
      )}
      {record.kept_names.length > 0 && (
        <section className="border-t pt-3 text-sm">
          <h3 className="font-semibold">You chose to keep</h3>
          {record.kept_names.map((name) => (
            <p key={name} className="flex items-center gap-3">
              <bdi>“{name}”</bdi>
              <LinkButton aria-label={`Hide it after all: ${name}`} onClick={() => hide(name)}>
                Hide it after all
              </LinkButton>
            </p>
          ))}
        </section>
      )}
      <Link
        to="/research"
        search={{ record: work.id, view: "print" }}
        className="self-start text-accent text-sm underline"
        onClick={use(CloseDialog)}
      >
        Read my work as it is saved
      </Link>
    </Dialog>
  );
}
