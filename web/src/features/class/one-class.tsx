import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { CloseDialog, FormDialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { keptText, plural } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { ClassLink } from "@/lib/wire.gen";
import { classes } from "./api";
import { ClassTeachers } from "./class-teachers";
import { Flags } from "./flags";
import { Invitation } from "./invitation";
import { Learners } from "./learners";
import { OwnAllowance } from "./own-allowance";
import { RulesDialog } from "./rules-dialog";
import { SetupWarning } from "./setup-warning";
import { nearlyUsed, Spending } from "./spending";
import { capText, shareUsed, surfaceWords } from "./words";

const confirmations = {
  refill: {
    title: "Count spending from zero?",
    description: "The class and each learner get their whole allowance again. You still pay for what was used.",
    action: "Count from zero",
  },
  revoke: {
    title: "Revoke this link?",
    description:
      "The link and the code stop working for good, and everyone in the class is shut out at once. No work is deleted: a learner who opens a new link has theirs back.",
    action: "Revoke it for good",
  },
  erase: {
    title: "Delete this class and all its work?",
    description:
      "Its research records, its learners’ sessions and libraries, and their codes all go. Learners who have joined another class keep theirs. This cannot be undone.",
    action: "Delete everything",
  },
};

type DialogName = keyof typeof confirmations | "rules";

function Rules({ link, onOpen }: { link: ClassLink; onOpen: (dialog: DialogName) => void }) {
  const lessons = useResource(classes.lessons).data?.lessons;
  const rate = link.calls_per_minute ? `, and ${plural(link.calls_per_minute, "call")} a minute` : "";
  const facts = [
    ["Can use", link.surfaces.map((surface) => surfaceWords[surface].name).join(" · ")],
    ["Lesson", link.lesson && (lessons?.find(({ id }) => id === link.lesson)?.title ?? link.lesson)],
    ["Question", link.question],
    ["Models", link.models.join(", ") || "The default model"],
    ["Screened by", `The built-in screen${link.judge && `, then ${link.judge}`}`],
    ["Each learner", capText(link.learner_cap) + rate],
    ["Computers", link.shared_computers ? "Shared, so a seat ends with the lesson" : ""],
    ["Their work", `Each piece is ${keptText(link.keep_days)}`],
  ];
  return (
    <section aria-labelledby="rules" className="panel flex flex-col gap-3 p-4">
      <div className="flex items-baseline justify-between">
        <h2 id="rules" className="font-semibold text-[1rem]">
          Rules
        </h2>
        <LinkButton onClick={() => onOpen("rules")}>Change the rules</LinkButton>
      </div>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1">
        {facts.map(
          ([name, text]) =>
            text && (
              <div key={name} className="contents">
                <dt className="text-muted">{name}</dt>
                <dd dir="auto">{text}</dd>
              </div>
            ),
        )}
      </dl>
      <div className="mt-auto flex flex-col gap-1.5 border-t pt-3">
        <div className="flex items-baseline justify-between">
          <h3 className="font-semibold">The class’s spending</h3>
          {!link.shared && <LinkButton onClick={() => onOpen("refill")}>Count from zero</LinkButton>}
        </div>
        <Spending spent={link.spent} cap={link.class_cap} />
        {shareUsed(link.spent, link.class_cap) >= nearlyUsed && (
          <Notice tone="warn">
            The class is near its cap. A call that might pass it is refused, so raise it to go on.
          </Notice>
        )}
      </div>
    </section>
  );
}

export function OneClass({ link, onChanged }: { link: ClassLink; onChanged: () => void }) {
  const [dialog, setDialog] = useState<DialogName>();
  return (
    <>
      <Flags link={link} />
      <SetupWarning link={link} />
      <div className="grid grid-cols-1 gap-3 md:grid-cols-[minmax(0,4fr)_minmax(0,3fr)]">
        {link.revoked ? (
          <section className="panel flex flex-col gap-2 p-4">
            <h2 className="font-semibold text-[1rem]">This link is revoked</h2>
            <p className="text-muted">
              Nobody can come in, and the work is still here. To go on, make a new class: learners who join it in the
              same browser, or bring their private code, keep their work.
            </p>
          </section>
        ) : (
          <Invitation link={link} />
        )}
        <Rules link={link} onOpen={setDialog} />
      </div>
      <Learners link={link} />
      <ClassTeachers link={link} onChanged={onChanged} />
      {role === "teacher" && !link.shared && <OwnAllowance />}
      <div className="flex flex-wrap items-center gap-2">
        {link.records > 0 && (
          <Link to="/research/review" search={{ class: link.id }} className={buttonClass("plain")}>
            Review their research
          </Link>
        )}
        <Link to="/safeguarding" search={{ class: link.id }} className={buttonClass("plain")}>
          Page for parents and safeguarding
        </Link>
        {!link.shared && (
          <Button variant="danger" className="sm:ml-auto" onClick={() => setDialog(link.revoked ? "erase" : "revoke")}>
            {link.revoked ? "Delete the class and its work" : "Revoke the link"}
          </Button>
        )}
      </div>
      <CloseDialog value={() => setDialog(undefined)}>
        {dialog === "rules" && (
          <RulesDialog initial={link} onSubmit={(entry) => classes.change(link.id, entry).then(onChanged)} />
        )}
        {dialog && dialog !== "rules" && (
          <FormDialog
            {...confirmations[dialog]}
            destructive={dialog !== "refill"}
            onSubmit={() => classes[dialog](link.id).then(onChanged)}
          />
        )}
      </CloseDialog>
    </>
  );
}
