import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { buttonClass, LinkButton } from "@/components/ui/button";
import { FormDialog, useDialog } from "@/components/ui/dialog";
import { SelectField } from "@/components/ui/field";
import { LoadError, Notice } from "@/components/ui/notice";
import { useResource, useTask } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { ClassLink, Colleague } from "@/lib/wire.gen";
import { staff } from "./staff-api";
import { capText } from "./words";

interface ChoiceProps {
  title: string;
  description: string;
  action: string;
  among: Colleague[];
  onSubmit: (id: string) => Promise<unknown>;
}

function ChooseTeacher({ among, onSubmit, ...dialog }: ChoiceProps) {
  const [id, setId] = useState("");
  return (
    <FormDialog {...dialog} onSubmit={() => onSubmit(id)}>
      <SelectField
        label="Teacher"
        required
        data-autofocus
        value={id}
        options={[["", "Choose…"], ...among.map(({ id, name }) => [id, name] as const)]}
        onChange={setId}
      />
    </FormDialog>
  );
}

/** Who teaches a class. */
export function ClassTeachers({ link, onChanged }: { link: ClassLink; onChanged: () => void }) {
  const list = useResource(staff.ofClass, [link.id]);
  const [dialog, openDialog] = useDialog();
  const task = useTask();
  if (!list.data) return <LoadError resource={list} />;
  const { teacher, shared_with: shared, others } = list.data;
  const changed = () => {
    list.reload();
    onChanged();
  };
  const heirs = [...(teacher ? [{ id: "owner", name: "You" }] : []), ...shared, ...others];
  const share = (
    <ChooseTeacher
      title="Share this class"
      description="They can teach it as you do, and read its work and its flags. They cannot raise its cap, share it, revoke its link or delete it."
      action="Share it"
      among={others}
      onSubmit={(id) => staff.share(link.id, id).then(changed)}
    />
  );
  const handOver = (
    <ChooseTeacher
      title="Hand this class over"
      description={`From then on it spends their allowance. You have none, so with you only the class’s own holds: ${capText(link.class_cap)}.${teacher ? ` ${teacher.name} loses it, unless you share it back.` : ""}`}
      action="Hand it over"
      among={heirs}
      onSubmit={(id) => staff.handOver(link.id, id).then(changed)}
    />
  );
  return (
    <section aria-labelledby="class-teachers" className="panel flex flex-col gap-2 p-4">
      <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
        <h2 id="class-teachers" className="mr-auto font-semibold text-[1rem]">
          Teachers
        </h2>
        {!link.shared && others.length > 0 && (
          <LinkButton onClick={() => openDialog(share)}>Share this class</LinkButton>
        )}
        {role === "owner" && heirs.length > 0 && (
          <LinkButton onClick={() => openDialog(handOver)}>Hand it over</LinkButton>
        )}
        {role === "owner" && (
          <Link to="/teachers" className={buttonClass("link")}>
            Invite or revoke teachers
          </Link>
        )}
      </div>
      <ul className="flex flex-col gap-1">
        <li>
          <bdi>{link.teacher ?? (link.shared ? "The owner of this Glassbox" : "You")}</bdi>
          <span className="text-muted"> · whose class it is{teacher && ", and whose allowance it spends"}</span>
        </li>
        {shared.map(({ id, name }) => (
          <li key={id} className="flex flex-wrap items-baseline gap-x-4">
            <bdi>{name}</bdi>
            {!link.shared && (
              <LinkButton
                aria-label={`Stop sharing with ${name}`}
                onClick={() => task.run(() => staff.unshare(link.id, id).then(changed))}
              >
                Stop sharing
              </LinkButton>
            )}
          </li>
        ))}
      </ul>
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
      {dialog}
    </section>
  );
}
