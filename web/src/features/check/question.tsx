import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { MultipleChoice } from "@/components/ui/multiple-choice";
import { Notice } from "@/components/ui/notice";
import { ProgressBar } from "@/components/ui/progress-bar";
import { Fault } from "@/lib/api";
import { useTask } from "@/lib/hooks";
import type { CheckQuestion } from "@/lib/wire.gen";
import { Arrangement } from "./arrangement";

interface Props {
  title: string;
  question: CheckQuestion;
  of: number;
  onAnswer: (choice: number) => Promise<unknown>;
}

const takeFocus = (heading: HTMLElement | null) => heading?.focus();

export function Question({ title, question, of, onAnswer }: Props) {
  const { number, text, choices } = question;
  const [choice, choose] = useState<number>();
  const sending = useTask();
  const send = async () => {
    if (choice === undefined) throw new Fault("bad_request", "Pick one of the answers first. A guess is fine.");
    await onAnswer(choice);
  };
  return (
    <div className="flex flex-col gap-4">
      <h1 ref={takeFocus} tabIndex={-1} className="font-semibold text-[1.125rem] outline-none">
        {title}: question {number + 1} of {of}
      </h1>
      <ProgressBar label="Questions answered" percent={Math.round((100 * number) / of)} />
      <div className="grid items-start gap-x-6 gap-y-4 md:grid-cols-2">
        <Arrangement question={question} />
        <Form className="flex min-w-0 flex-col gap-3" onSubmit={() => sending.run(send)}>
          <p className="font-semibold">{text}</p>
          <MultipleChoice question={text} choices={choices} value={choice} onChange={choose} />
          {sending.error && <Notice tone="danger">{sending.error.message}</Notice>}
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <Button type="submit" variant="primary" aria-disabled={sending.working}>
              {number + 1 < of ? "Answer and go on" : "Answer and finish"}
            </Button>
            <span className="text-muted text-sm">You cannot change it afterwards.</span>
          </div>
        </Form>
      </div>
    </div>
  );
}
