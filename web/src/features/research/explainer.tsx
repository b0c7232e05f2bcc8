import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Intro } from "@/components/page";
import { buttonClass, LinkButton } from "@/components/ui/button";
import { keptText } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { Me } from "@/lib/wire.gen";
import { research } from "./api";
import { Frame } from "./frame";
import { Written } from "./text";
import { stepNames, stepNumber, steps } from "./words";

const youDo: Record<keyof typeof steps, string> = {
  intent: "Write your question in your own words.",
  ai_first_pass: "Ask for a plan, not an answer.",
  human_boundary: "Choose the parts that you will do without AI.",
  source_check: "Look closely at two sources or more.",
  ai_second_pass: "Write a new plan from what you found.",
  reflection: "Say what AI helped with, what you checked, and what is still up to you.",
  review: "Go through your work with a teacher or parent.",
};

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="flex flex-col gap-2 print:block print:space-y-2">
      <h2 className="font-semibold text-[1.125rem]">{title}</h2>
      {children}
    </section>
  );
}

function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <dl className="panel divide-y text-base">
      {facts.map(([term, detail]) => (
        <div key={term} className="grid break-inside-avoid gap-x-6 px-4 py-2.5 sm:grid-cols-[11rem_1fr]">
          <dt className="font-semibold">{term}</dt>
          <dd>{detail}</dd>
        </div>
      ))}
    </dl>
  );
}

function modelHere(me?: Me): ReactNode {
  if (!me) return "Ask the teacher which model is used.";
  if (!me.guide_model) return "None is set up here, so Glassbox sends nothing to any AI.";
  const name = <span className="font-data text-sm">{me.guide_model}</span>;
  return me.guide_model.startsWith("local/") ? (
    <>The guide here is {name}. It runs on the same computer as Glassbox, so the work does not leave it.</>
  ) : (
    <>The guide here is {name}. The part before the slash is its provider, whose own rules say what it keeps.</>
  );
}

/** The page for students and parents. It can be read without knowing who is visiting. */
export function GuidePage() {
  const me = useResource(research.me).data;
  const bar = <LinkButton onClick={() => print()}>Print this page</LinkButton>;
  return (
    <Frame title="How research works" bar={bar}>
      <Intro title="How research works here">
        AI can write an answer in seconds, but then you have learned nothing, and you cannot tell if it is right. Here
        you do the thinking. An AI guide helps with hints, and a teacher or parent can see how you worked.
      </Intro>
      <div className="flex flex-col gap-8 text-[0.9375rem] leading-normal print:block print:space-y-5">
        <Section title="The seven steps">
          <p>You go on when you choose to, and you can always go back. No step can be skipped.</p>
          <ol className="panel divide-y text-base">
            {stepNames.map((name) => (
              <li key={name} className="grid break-inside-avoid gap-x-6 px-4 py-2.5 sm:grid-cols-[11rem_1fr]">
                <h3 className="font-semibold">
                  <span className="data mr-2 font-normal">{stepNumber(name)}</span>
                  {steps[name].short}
                </h3>
                <div>
                  <p>{youDo[name]}</p>
                  <p className="text-muted text-sm">
                    The guide, if you ask: {steps[name].guide.replace(/^./, (first) => first.toLowerCase())}
                  </p>
                </div>
              </li>
            ))}
          </ol>
        </Section>
        <Section title="The guide is an AI, and it can be wrong">
          <p>
            It speaks only when you ask. It cannot search the web, change your work or move you on. It is told to give
            hints, and never to write your work or ask who you are.
          </p>
          <p>
            Glassbox checks each reply before you see it. If a reply looks like an essay or an answer, the guide has to
            try again. The check is not perfect. A source that the guide names is marked “unverified”: it may not be
            real, so go and find it yourself.
          </p>
          <p>If there is no guide, every step still works. You get a prompt card to copy into another assistant.</p>
        </Section>
        <Section title="Keep yourself out of it">
          <p>
            Do not type your name, your school or ways to contact you. If one slips in, Glassbox tries to take it out
            before saving, and tells you.
          </p>
          <div className="panel grid gap-x-6 gap-y-2 px-4 py-3 text-base sm:grid-cols-2">
            <div>
              <p className="data">You type</p>
              <p>My name is Sam. What did Marie Curie find in 1898?</p>
            </div>
            <div>
              <p className="data">Glassbox saves</p>
              <Written text="My name is [name]. What did Marie Curie find in 1898?" />
            </div>
          </div>
          <p>
            <strong className="font-semibold">This does not make your work anonymous.</strong> The check looks for
            common personal details. It can miss a name on its own, words in other languages, or a story that could only
            be about you. Choose “Hide more” to take out anything else. If it takes out someone you are studying, you
            can put them back.
          </p>
        </Section>
        <Section title="For parents: what is kept, and who sees it">
          <Facts
            facts={[
              [
                "Stored",
                "The question, notes, source cards and reflections, the chat, the guide’s replies and what it was sent, the teacher’s checklist, note and comments, each version that the teacher sent back, the class, and when things were saved. They are in Glassbox’s database, which whoever runs Glassbox looks after.",
              ],
              [
                "Not stored",
                "An account, an IP address, or anything that the check took out. Details that it missed are stored with the rest.",
              ],
              [
                "In the browser",
                "A cookie with a random code, which opens this student’s work and nobody else’s. On a shared computer, choose “Leave this computer” from the menu.",
              ],
              [
                "Who can read it",
                "The student, anyone with their private link, and whoever runs Glassbox, usually the teacher. The teacher can read the chat too. Other students cannot.",
              ],
              [
                "Sent to the AI provider",
                "The saved work and recent chat, after the check, when the student or teacher presses a button that asks the AI. “What the guide saw” shows every word. A teacher can also send short summaries of a class’s work.",
              ],
              ["Which AI", modelHere(me)],
              [
                "On the way",
                location.protocol === "https:"
                  ? "Typing travels to Glassbox over an encrypted connection, and is checked there."
                  : "Typing travels to Glassbox and is checked there. This connection is not encrypted, so someone watching the network could read it.",
              ],
              [
                "Deleting",
                `${me?.seat ? `In this class, each piece of work is ${keptText(me.seat.rules.keep_days)}` : "A class’s work is deleted 90 days after it was last changed, unless the teacher chooses otherwise"}. The student or the teacher can delete it at any time. That cannot reach a printout, an export, a backup, or what a provider has already received.`,
              ],
            ]}
          />
        </Section>
        <Section title="Three things to ask at home">
          <ul className="list-disc pl-5">
            <li>What is your question, and why did you choose it?</li>
            <li>Which source do you trust least, and why?</li>
            <li>What did you decide to do without AI?</li>
          </ul>
        </Section>
      </div>
      {me && (
        <Link to="/research" className={`${buttonClass("primary")} self-start print:hidden`}>
          Go to my research
        </Link>
      )}
    </Frame>
  );
}
