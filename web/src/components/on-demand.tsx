import { type ComponentType, useEffect, useState } from "react";
import { notify } from "@/lib/notify";

export const notFetched = () =>
  notify("That part of the page could not be fetched. Check that Glassbox is running, then reload.", "danger");

/** A component whose code is fetched when it is first shown. If that fails, it says so and the page goes on working. */
export function onDemand<P extends object>(load: () => Promise<ComponentType<P>>, onFailure?: () => void) {
  let loaded: ComponentType<P> | undefined;
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each component, at the top of a module
  return function OnDemand(props: P) {
    const [Loaded, setLoaded] = useState(() => loaded);
    useEffect(() => {
      load().then(
        (component) => {
          loaded = component;
          setLoaded(() => component);
        },
        () => {
          notFetched();
          onFailure?.();
        },
      );
    }, []);
    return Loaded ? <Loaded {...props} /> : null;
  };
}
