// A worker that judges until its standard input ends.
import { text } from "node:stream/consumers";
import { createSpotcheck } from "@spotcheck/core";
import { appConfig } from "./app-config.ts";

const [place = "", modelUrl = "", wholeToo] = process.argv.slice(2);
const spotcheck = createSpotcheck({
  ...appConfig(place, modelUrl, wholeToo === "true"),
  worker: "background",
});
await spotcheck.status();
console.log("started");
await text(process.stdin);
await spotcheck.close();
