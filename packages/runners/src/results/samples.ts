import { type Observation, oneLine } from "@loopyard/core";

const NUMBER = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?) ?%?$/i;

/** The number on the last line of each run of a score's command, and the first such line that holds none. */
export function readSamples({ earlierSamples = [], stdout }: Observation): { samples: number[]; unreadable?: string } {
  const lines = [...earlierSamples, stdout].map((text) =>
    oneLine(
      text
        .trim()
        .split(/[\r\n]/)
        .at(-1) ?? "",
    ),
  );
  const samples = lines.map((line) => Number(NUMBER.exec(line)?.[1]));
  return { samples, unreadable: lines.find((_line, index) => !Number.isFinite(samples[index])) };
}
