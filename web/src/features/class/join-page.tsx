import { useEffect, useState } from "react";
import { forgetVisitor } from "@/components/leave";
import { AppMenu, Intro, Page } from "@/components/page";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useTask } from "@/lib/hooks";
import type { CodeEntry } from "@/lib/wire.gen";
import { classes } from "./api";

const large = "min-h-10! text-base!";

/** A class's link brings its code here when someone has not left a shared computer. */
const linked = () => location.hash.slice(1);

export function JoinPage() {
  const [code, setCode] = useState(linked);
  const [seated, setSeated] = useState<string>();
  const task = useTask();
  const enter = (as?: CodeEntry["as"]) =>
    task.run(async () => {
      const entrance = await classes.enter({ code, as });
      if (entrance.seated) return setSeated(entrance.seated);
      if (as === "new") forgetVisitor();
      // The next page is loaded afresh, since it is another person's.
      location.assign(entrance.path);
    });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only the code that the page was opened with is entered by itself
  useEffect(() => {
    if (linked()) enter();
    history.replaceState(history.state, "", location.pathname);
  }, []);
  const trouble = task.error && <Notice tone="danger">{task.error.message}</Notice>;
  const typeAnother = () => {
    setCode("");
    setSeated(undefined);
  };
  return (
    <Page title="Join your class" bar={<AppMenu />}>
      {seated ? (
        <div className="mx-auto flex w-full max-w-sm flex-col gap-3">
          <Intro title={`Are you ${seated}?`}>This computer still holds the work of {seated}.</Intro>
          {trouble}
          <Button variant="primary" className={large} autoFocus onClick={() => enter("new")}>
            No, I am new here
          </Button>
          <Button className={large} onClick={typeAnother}>
            No, I have my own private code
          </Button>
          <Button className={large} onClick={() => enter("same")}>
            Yes, I am {seated}
          </Button>
          <p className="text-muted text-sm">
            If you are not, their work stays saved. Their private code brings it back, and the teacher can give them
            that.
          </p>
        </div>
      ) : (
        <Form className="mx-auto flex w-full max-w-sm flex-col gap-4" onSubmit={() => enter()}>
          <Intro title="Join your class">Type the code from the board. You need no account and no name.</Intro>
          <TextField
            label="Code"
            hint="Been here before? Type your private code instead, to get your work back."
            className="py-2! font-data text-[1.5rem]! uppercase tracking-wider"
            required
            autoFocus
            autoComplete="off"
            autoCapitalize="characters"
            autoCorrect="off"
            spellCheck={false}
            value={code}
            onChange={setCode}
          />
          {trouble}
          <Button type="submit" variant="primary" className={large} aria-disabled={task.working}>
            Come in
          </Button>
        </Form>
      )}
    </Page>
  );
}
