import "@/components/print.css";
import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { keptText } from "@/lib/format";
import { useResource, useTitle } from "@/lib/hooks";
import { signedInTeacher } from "@/lib/visitor";
import { classes } from "./api";
import { FlagBanner } from "./flag-banner";
import { surfaceWords } from "./words";

const surfaces = [
  [
    "Research",
    "Notes, source cards, the chat with the guide, and the teacher’s note",
    "The notes and chat, when the child asks the guide",
  ],
  [
    "Lessons",
    "The lesson’s cards, guesses, progress, and the short texts that its tasks ask for",
    "The lesson’s cards and those texts",
  ],
  [
    "The lab",
    "Messages, instructions, attached files and pictures, replies, and a library",
    "Whatever the child puts in the request. The weather tool sends a place’s name to a weather service",
  ],
  [
    "Code cells",
    "Code, what it printed, and questions about it",
    "The code and what it printed, with the next request",
  ],
  ["Sharing", "Links that the child makes. Anyone who holds one can read that session", "What a guest writes there"],
];

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="flex flex-col gap-1">
      <h2 className="font-semibold text-[1.1em]">{title}</h2>
      {children}
    </section>
  );
}

/** Only the owner can list classes, so only they print these. */
function ThisClass({ id }: { id: string }) {
  const list = useResource(classes.list);
  const me = useResource(classes.me).data;
  const link = list.data?.classes.find((one) => one.id === id);
  if (!link) return <LoadError resource={list} />;
  return (
    <p className="well">
      <b className="font-semibold">{link.name}</b> uses:{" "}
      {link.surfaces.map((surface) => surfaceWords[surface].name).join(", ")}. Its models:{" "}
      {link.recordings_only ? "recordings only" : link.models.join(", ") || me?.guide_model || "none yet"}. Second
      opinion: {link.judge || "none"}. Each piece of work is {keptText(link.keep_days)}.
    </p>
  );
}

/** One sheet for a safeguarding lead or a parent. It needs no sign-in. */
export function SafeguardingPage() {
  const search = useSearch({ from: "/safeguarding" });
  useTitle("Safeguarding and privacy");
  return (
    <>
      {signedInTeacher && <FlagBanner />}
      <main className="printable mx-auto flex max-w-3xl flex-col gap-4 px-4 py-8 print:max-w-none print:gap-2 print:p-0 print:text-[9pt] print:leading-snug">
        <div className="flex flex-wrap items-center justify-between gap-2">
          <h1 className="font-semibold text-[1.5em] leading-tight">Glassbox: for safeguarding leads and parents</h1>
          <Button onClick={() => print()}>Print</Button>
        </div>
        <p>
          Glassbox teaches how AI works, and runs on a computer that the school chooses. Children have no account. Each
          gets a label such as Cedar Otter, to which a teacher may add a seat or initials that only teachers see.
          Teachers can read the children’s work, and a screen tells each child so before they start.
        </p>
        {search.class && signedInTeacher && <ThisClass id={search.class} />}
        <Part title="What is stored and sent">
          <table className="w-full text-left align-top [&_:is(td,th)]:border-t [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-2 [&_:is(td,th)]:align-top [&_th:first-child]:whitespace-nowrap">
            <thead>
              <tr className="*:font-semibold">
                <th>Part</th>
                <th>Stored on that computer</th>
                <th>Sent to the AI provider</th>
              </tr>
            </thead>
            <tbody>
              {surfaces.map(([name, stored, sent]) => (
                <tr key={name}>
                  <th className="font-medium">{name}</th>
                  <td>{stored}</td>
                  <td>{sent}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <p>
            The teacher chooses the parts. Every request begins with the class’s instructions for a young audience.
            Labels, seats and initials are never sent. With a model that runs on that computer, no provider is sent
            anything.
          </p>
        </Part>
        <Part title="What is screened">
          <p>
            In every part, what a child types is checked for common personal details, which are hidden, and for words
            that suggest self-harm, abuse, neglect, grooming or bullying. Those words are not answered by the AI: the
            child sees the school’s help message, and the teacher gets a flag with the words just as they were typed.
            The AI’s replies pass the same screen, and their links cannot be clicked. A class may add a second opinion
            from a model or a moderation service, which is then sent whatever the built-in screen lets pass.
          </p>
          <p>
            <b className="font-semibold">The screen is a backstop to an adult, and never a replacement for one.</b> It
            misses some disclosures, above all hints, and flags some schoolwork. It reads English only, and not pictures
            or imported session files. A flag shows only in Glassbox, to the class’s teachers, to whoever runs it and to
            any safeguarding lead whom they invite: nobody is emailed or called, so nobody sees one out of hours.
          </p>
        </Part>
        <Part title="How long it is kept">
          <p>
            Work is deleted 90 days after its last change, unless the class sets another time. A child can delete their
            own work, but not a flag. An open flag is never deleted, and until a teacher closes it with a note, neither
            that child nor the class can be removed. A closed flag is kept as long as work is, counted from its closing,
            and goes when the child or the class is removed. Backups and the provider’s copies follow their own rules.
          </p>
        </Part>
        <Part title="Before a class uses it">
          <ul className="list-disc pl-5">
            <li>
              <b className="font-semibold">Check your AI provider’s age terms.</b> Some forbid use by or for anyone
              under 18, and others ask for a parent’s consent or further safeguards. Check also how long it keeps
              requests, and whether it trains on them.
            </li>
            <li>Put your safeguarding lead and a helpline in the help message, and note who has each label.</li>
            <li>Agree who reads flags and when, and copy each concern into the school’s own record.</li>
            <li>Parents: ask the teacher to show you your child’s work, or to remove it.</li>
          </ul>
        </Part>
      </main>
    </>
  );
}
