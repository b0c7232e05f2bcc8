import { branches } from "@/features/branches";
import { cells } from "@/features/cells";
import { classes } from "@/features/class";
import { coding } from "@/features/coding";
import { composer } from "@/features/composer";
import { context } from "@/features/context";
import { desk } from "@/features/desk";
import { details } from "@/features/details";
import { experiments } from "@/features/experiments";
import { instructions } from "@/features/instructions";
import { lessons } from "@/features/lessons";
import { library } from "@/features/library";
import { models } from "@/features/models";
import { palette } from "@/features/palette";
import { regression } from "@/features/regression";
import { request } from "@/features/request";
import { sessions } from "@/features/sessions";
import { sharing } from "@/features/sharing";
import { status } from "@/features/status";
import { steps } from "@/features/steps";
import { trace } from "@/features/trace";
import { unit } from "@/features/unit";

/** Everything that the lab is made of, in the order in which commands, tabs and the parts in a slot are shown. */
export const features = [
  steps,
  branches,
  context,
  composer,
  request,
  cells,
  details,
  status,
  experiments,
  regression,
  coding,
  models,
  trace,
  instructions,
  sessions,
  sharing,
  palette,
  library,
  lessons,
  classes,
  desk,
  unit,
];

declare module "@/lab/feature" {
  interface Register {
    features: typeof features;
  }
}
