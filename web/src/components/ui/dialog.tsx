import * as Radix from "@radix-ui/react-dialog";
import { createContext, type ReactNode, use, useRef, useState } from "react";
import { Fault } from "@/lib/api";
import type { Draft } from "@/lib/drafts";
import { useTask } from "@/lib/hooks";
import { composing, matches } from "@/lib/keys";
import { report } from "@/lib/notify";
import { Button } from "./button";
import { DraftNotice } from "./draft-notice";
import { Form } from "./form";
import { Icon } from "./icon";
import { Notice } from "./notice";

/** Closes a dialog that was given no onClose. Whatever shows the dialog provides it. */
export const CloseDialog = createContext(() => {});

/** A place for one dialog, and the function that opens one there. The dialog keeps the props that it opened with. */
export function useDialog(): [dialog: ReactNode, open: (dialog: ReactNode) => void] {
  const [dialog, open] = useState<ReactNode>();
  const place = <CloseDialog value={() => open(undefined)}>{dialog}</CloseDialog>;
  return [place, open];
}

const widths = { narrow: "max-w-md", medium: "max-w-2xl", wide: "max-w-4xl" };

interface DialogProps {
  title: string;
  description: ReactNode;
  width?: keyof typeof widths;
  /** Keeps a stray click outside from closing it. */
  holdsInput?: boolean;
  onClose?: () => void;
  children: ReactNode;
}

/** A modal that is open for as long as it is mounted, and then gives the focus back. */
export function Dialog({ title, description, width = "narrow", holdsInput, onClose, children }: DialogProps) {
  const close = use(CloseDialog);
  const [opener] = useState(document.activeElement);
  const [scrolled, setScrolled] = useState(false);
  return (
    <Radix.Root open onOpenChange={onClose ?? close}>
      <Radix.Portal>
        <Radix.Overlay
          data-overlay
          className="has-[~[data-overlay]]:opacity-0 fixed inset-0 z-30 flex items-start justify-center bg-[rgb(10_12_11/0.5)] p-2 sm:p-[7vh_1rem]"
        >
          <Radix.Content
            className={`panel relative flex max-h-full w-full flex-col shadow-float outline-none ${widths[width]}`}
            onEscapeKeyDown={(event) => composing(event) && event.preventDefault()}
            onPointerDownOutside={(event) => holdsInput && event.preventDefault()}
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              const content = event.target as HTMLElement;
              (content.querySelector<HTMLElement>("[data-autofocus]") ?? content).focus();
            }}
            onCloseAutoFocus={() => {
              if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
            }}
          >
            <div className={`px-5 pt-4 pr-12 pb-2 ${scrolled ? "shadow-[0_1px_var(--stone)] z-1" : ""}`}>
              <Radix.Title className="font-semibold text-[1rem]">{title}</Radix.Title>
              <Radix.Description className="text-muted text-sm">{description}</Radix.Description>
            </div>
            <div
              className="flex min-h-0 scroll-pb-20 flex-col gap-3 overflow-y-auto px-5 pt-1 pb-5"
              onScroll={(event) => setScrolled(event.currentTarget.scrollTop > 0)}
            >
              {children}
            </div>
            <Radix.Close
              aria-label="Close"
              className="absolute z-1 top-3 right-3 rounded-lg p-2 text-muted hover:bg-well"
            >
              <Icon name="close" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps<T> extends Omit<DialogProps, "children"> {
  action: string;
  destructive?: boolean;
  /** The dialog closes when this resolves. If it rejects, the reason shows and the fields stay. */
  onSubmit: () => Promise<unknown>;
  /** Holds the fields. Closing keeps it, submitting ends it, and a clash must be settled first. */
  draft?: Draft<T>;
  /** Words the saved version of a draft that is not text, for a clash. */
  describe?: (value: T) => string;
  extraActions?: ReactNode;
  children?: ReactNode;
}

export function FormDialog<T>(props: FormDialogProps<T>) {
  const { action, destructive, onSubmit, draft, describe, extraActions, children, ...dialog } = props;
  const fromAbove = use(CloseDialog);
  const close = dialog.onClose ?? fromAbove;
  const task = useTask();
  const form = useRef<HTMLFormElement>(null);
  const submit = async () => {
    if (draft?.clash) throw new Fault("clash", "Choose between your version and the saved one first.");
    await onSubmit().catch((error) => {
      // The dialog has been closed meanwhile, and cannot show it.
      if (!form.current) report(error);
      throw error;
    });
    draft?.discard();
    close();
  };
  const error = task.error?.code === "clash" && !draft?.clash ? undefined : task.error;
  return (
    <Dialog holdsInput {...dialog}>
      <Form
        ref={form}
        data-submitted={task.working || undefined}
        className="flex flex-col gap-3"
        onKeyDown={(event) => matches("Mod+Enter", event.nativeEvent) && event.currentTarget.requestSubmit()}
        onSubmit={() => task.run(submit)}
      >
        {children}
        {draft && <DraftNotice draft={{ ...draft, clash: draft.clash && !task.working }} describe={describe} />}
        <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-3 rounded-b-[10px] border-t bg-paper px-5 py-3">
          {error && <Notice tone={error.code === "flagged" ? "info" : "danger"}>{error.message}</Notice>}
          <div className="flex flex-wrap gap-2">
            {extraActions}
            <Button className="ml-auto" onClick={close}>
              Cancel
            </Button>
            <Button type="submit" variant={destructive ? "danger" : "primary"} aria-disabled={task.working}>
              {action}
            </Button>
          </div>
        </div>
      </Form>
    </Dialog>
  );
}
