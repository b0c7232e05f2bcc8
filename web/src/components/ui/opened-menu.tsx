import { Content, Item, Label, Portal, Root, Trigger } from "@radix-ui/react-dropdown-menu";
import { useRef } from "react";
import { MenuParts, type MenuProps } from "./menu-parts";

/**
 * A menu from its first opening on. A chosen item runs once the menu has closed, so a dialog that it opens can return
 * the focus to the trigger.
 */
export function OpenedMenu({ trigger, children, byKey }: MenuProps & { byKey: boolean }) {
  const chosen = useRef<() => void>(undefined);
  const choose = (action: () => void) => {
    chosen.current = action;
  };
  // Radix starts on the first item after a key, but it was not there to hear the first one.
  const missedKey = useRef(byKey);
  return (
    <Root defaultOpen modal={false}>
      <Trigger asChild>{trigger}</Trigger>
      <Portal>
        <Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="panel z-40 max-h-(--radix-dropdown-menu-content-available-height) min-w-52 max-w-[min(26rem,calc(100vw-1rem))] overflow-y-auto p-1 text-sm shadow-float outline-none"
          onFocus={({ currentTarget }) => {
            if (!missedKey.current) return;
            missedKey.current = false;
            currentTarget.querySelector<HTMLElement>("[role^=menuitem]")?.focus({ preventScroll: true });
          }}
          onCloseAutoFocus={() => {
            if (chosen.current) queueMicrotask(chosen.current);
            chosen.current = undefined;
          }}
        >
          <MenuParts value={{ Item, Label, choose }}>{children}</MenuParts>
        </Content>
      </Portal>
    </Root>
  );
}
