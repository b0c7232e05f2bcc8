import { create } from "zustand";

/** The class's help message, from when the server flags a learner's words until they close it. */
export const useHelp = create<string>(() => "");

export const showHelp = (message: string) => useHelp.setState(message, true);
