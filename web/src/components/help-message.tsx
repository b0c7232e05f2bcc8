import { showHelp, useHelp } from "@/lib/help";
import { Button } from "./ui/button";

/** What a learner reads in place of a reply. It takes no focus, since they may still be writing. */
export function HelpMessage() {
  const message = useHelp();
  return (
    <div role="status" className="sticky top-0 z-20 shrink-0 print:hidden">
      {message && (
        <section aria-label="Help" className="border-accent border-y-2 bg-paper px-3 py-4 shadow-float sm:px-4">
          <div className="mx-auto flex max-w-3xl flex-wrap items-end gap-x-6 gap-y-2">
            <div tabIndex={0} className="max-h-[40dvh] min-w-0 flex-[1_1_20rem] overflow-y-auto">
              <HelpText message={message} />
            </div>
            <Button onClick={() => showHelp("")}>I have read this</Button>
          </div>
        </section>
      )}
    </div>
  );
}

function HelpText({ message }: { message: string }) {
  return (
    <>
      <p dir="auto" className="whitespace-pre-wrap break-words text-[1rem]">
        {message}
      </p>
      <p className="mt-2 text-sm">
        Those words have been passed to your teacher, and the AI will not answer them. If they were only schoolwork, put
        them another way or ask your teacher.
      </p>
    </>
  );
}
