import { type ReactNode, useState } from "react";
import { Page } from "@/components/page";
import { Button } from "@/components/ui/button";
import { recall, remember } from "@/lib/browser";
import { visitorMark } from "@/lib/visitor";

/** Stands in front of whichever page a learner comes to, until that learner has read it in this browser. */
export function FirstScreen({ children }: { children: ReactNode }) {
  const [read, setRead] = useState(() => recall<string>("localStorage", "first-screen") === visitorMark);
  if (read) return children;
  const goOn = () => {
    remember("localStorage", "first-screen", visitorMark);
    setRead(true);
  };
  return (
    <Page title="Before you start">
      <div className="mx-auto flex max-w-xl flex-col gap-4 text-[1rem]">
        <h1 className="font-semibold text-[1.625rem] leading-tight tracking-tight">Before you start</h1>
        <p>
          <b className="font-semibold">Do not type private things.</b> Leave out your name, other people’s names, your
          school, your address, phone numbers and passwords. Do not add photos of people.
        </p>
        <p>
          <b className="font-semibold">Your teacher can read your work.</b> They can watch it as you go, and show it to
          the class without your label. What you send to the AI also goes to whoever runs that AI. It is a program, not
          a person, and it can be wrong.
        </p>
        <p>
          <b className="font-semibold">If something is worrying you, tell an adult you trust.</b> If you type that you
          or someone else may be hurt, your teacher may be shown those words, even if you delete them.
        </p>
        <Button variant="primary" className="min-h-10! self-start px-4 text-base!" onClick={goOn}>
          I understand
        </Button>
      </div>
    </Page>
  );
}
