import { useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { SelectField, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useDraft } from "@/lib/drafts";
import type { Cap, StaffList, StaffMember } from "@/lib/wire.gen";
import { CapFields } from "./amounts";
import { staff } from "./staff-api";

export const roleWords = {
  teacher: { name: "Teacher", hint: "Runs their own classes, and those that are shared with them." },
  reader: { name: "Reader of flags", hint: "For a safeguarding lead. Reads every class’s flags, and changes nothing." },
};

const NameField = (props: { value: string; onChange: (name: string) => void }) => (
  <TextField
    label="Name"
    hint="Learners and colleagues see it."
    placeholder="Ms Okafor"
    required
    data-autofocus
    {...props}
  />
);

function Allowance({ cap, onChange }: { cap: Cap; onChange: (cap: Cap) => void }) {
  return (
    <>
      <div className="grid grid-cols-2 gap-x-3 gap-y-1">
        <CapFields whose="Allowance" cap={cap} onChange={onChange} />
        <p className="col-span-2 text-muted text-xs">
          For their own sessions and all their own classes together. Calls stop at whichever comes first.
        </p>
      </div>
      {!cap.usd && !cap.tokens && <Notice tone="warn">With no cap, they can spend whatever your key allows.</Notice>}
    </>
  );
}

export function InviteDialog({ list, onInvited }: { list: StaffList; onInvited: (id: string) => void }) {
  const draft = useDraft("invitation", { name: "", email: "" });
  const [role, setRole] = useState<StaffMember["role"]>("teacher");
  const [cap, setCap] = useState(list.default_cap);
  const { name, email } = draft.value;
  return (
    <FormDialog
      title="Invite a colleague"
      description="They never reach your keys, settings, recordings or coding sessions. You can revoke this at any time."
      action={list.by_email ? "Let them in" : "Make their link"}
      draft={draft}
      describe={(saved) => Object.values(saved).join("\n")}
      onSubmit={() => staff.invite({ name, email, role, cap }).then(({ id }) => onInvited(id))}
    >
      <NameField value={name} onChange={(name) => draft.set({ name, email })} />
      {list.by_email && (
        <TextField
          label="Email"
          hint="The one that they sign in with at Cloudflare. No mail is sent, so give them this site’s address."
          type="email"
          required
          value={email}
          onChange={(email) => draft.set({ name, email })}
        />
      )}
      <SelectField
        label="Role"
        hint={roleWords[role].hint}
        value={role}
        options={Object.entries(roleWords).map(([id, { name }]) => [id, name])}
        onChange={(id) => setRole(id as StaffMember["role"])}
      />
      {role === "teacher" && <Allowance cap={cap} onChange={setCap} />}
    </FormDialog>
  );
}

export function ChangeDialog({ member, onChanged }: { member: StaffMember; onChanged: () => void }) {
  const [name, setName] = useState(member.name);
  const [cap, setCap] = useState(member.cap);
  return (
    <FormDialog
      title={`Change ${member.name}`}
      description="It holds from their next request."
      action="Save"
      onSubmit={() => staff.change(member.id, { name, cap }).then(onChanged)}
    >
      <NameField value={name} onChange={setName} />
      {member.role === "teacher" && <Allowance cap={cap} onChange={setCap} />}
    </FormDialog>
  );
}

const confirmations = ({ name, role, revoked, email }: StaffMember) => ({
  refill: {
    title: `Count ${name}’s spending from zero?`,
    description: "They get their whole allowance again. Each class keeps its own count.",
    action: "Count from zero",
  },
  renew: revoked
    ? {
        title: `Let ${name} back in?`,
        description: `${email ? "Their email lets them in again" : "They get a new link"}, with all that they had before.`,
        action: "Let them back in",
      }
    : {
        title: `Replace ${name}’s link?`,
        description: "The old one stops working, and whoever used it is signed out at once. Send them the new one.",
        action: "Replace the link",
      },
  revoke: {
    title: `Revoke ${name}’s access?`,
    description: `They are shut out at once, and nothing is deleted.${role === "teacher" ? " Their classes go on under their allowance, and you get the flags, until you hand each one over or revoke its link." : ""}`,
    action: "Revoke it",
  },
  erase: {
    title: `Delete ${name}?`,
    description: "Their own sessions and research go too. This cannot be undone.",
    action: "Delete them",
  },
});

export type StaffAction = keyof ReturnType<typeof confirmations>;

export function ConfirmDialog(props: { member: StaffMember; action: StaffAction; onChanged: () => void }) {
  const { member, action, onChanged } = props;
  return (
    <FormDialog
      {...confirmations(member)[action]}
      destructive={action === "revoke" || action === "erase"}
      onSubmit={() => staff[action](member.id).then(onChanged)}
    />
  );
}
