// Explore in a saved page, a report or a notebook. The address may set the prior and the costs.
import { logScale, shareScale } from "../controls.js";
import * as scene from "../scenes/explore.js";
import { query, run, saved } from "./host.js";

const { content, values: start } = saved;
const anyCost = logScale(1, 10);
for (const [name, scale] of Object.entries({ prior: shareScale, fn: anyCost, fp: anyCost })) {
  const value = Number(query.get(name));
  if (scale.allows(value)) start[name] = value;
}
run(scene, start, (values) => ({ values, content }));
