import { type ComponentType, type ReactNode, useEffect, useState } from "react";
import { notify } from "@/lib/notify";

export const notFetched = () =>
  notify("That part of the page could not be fetched. Check that Glassbox is running, then reload.", "danger");

/** A component whose code is fetched when it is first shown. If that fails, it says so and the page goes on working. */
export function onDemand<P extends object>(
  load: () => Promise<ComponentType<P>>,
  onFailure?: () => void,
  meanwhile?: ReactNode,
) {
  let loaded: ComponentType<P> | undefined;
  /** Once this is done, the component is drawn at its first render. */
  const preload = async () => {
    loaded = await load();
  };
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each component, at the top of a module
  function OnDemand(props: P) {
    const [Loaded, setLoaded] = useState(() => loaded);
    useEffect(() => {
      preload().then(
        () => setLoaded(() => loaded),
        () => {
          notFetched();
          onFailure?.();
        },
      );
    }, []);
    return Loaded ? <Loaded {...props} /> : meanwhile;
  }
  return Object.assign(OnDemand, { preload });
}
