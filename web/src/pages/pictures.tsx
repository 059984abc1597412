import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { caseParameters } from "../address";
import { route, usePicture } from "../api";
import { formatAmount } from "../format";
import { Card } from "../parts";
import type { Case } from "../types";

interface PictureProps {
  run: number;
  subject: Case;
  alt: string;
  /** Shows how it differs from this run's. */
  against?: number;
  style?: JSX.CSSProperties;
}

export function Picture({ run, subject, alt, against, style }: PictureProps): JSX.Element {
  const url = usePicture(route(`runs/${run}/picture`, { ...caseParameters(subject), against }));
  const aspectRatio = subject.size.replace("x", " / ");
  return url ? (
    <img class="frame" src={url} alt={alt} style={style} />
  ) : (
    <div class="frame" style={{ aspectRatio }} />
  );
}

interface SliderProps {
  base: number;
  head: number;
  subject: Case;
  changedPercent: number;
}

export function PictureSlider({ base, head, subject, changedPercent }: SliderProps): JSX.Element {
  const [percent, setPercent] = useState(50);
  const verdict =
    changedPercent > 0
      ? `${formatAmount(changedPercent)}% of the pixels differ`
      : "No pixel differs";
  return (
    <Card title="The last frame" aside={<span class="muted">{verdict}</span>}>
      <div class="pair">
        <figure>
          <div class="wipe">
            <Picture run={base} subject={subject} alt="The base's last frame" />
            <Picture
              run={head}
              subject={subject}
              alt="The head's last frame"
              style={{ clipPath: `inset(0 0 0 ${percent}%)` }}
            />
            <span style={{ left: `${percent}%` }} />
          </div>
          <figcaption class="slider">
            Before
            <input
              type="range"
              aria-label="Where before gives way to after"
              value={percent}
              onInput={(event) => setPercent(event.currentTarget.valueAsNumber)}
            />
            After
          </figcaption>
        </figure>
        <figure>
          <Picture
            run={head}
            against={base}
            subject={subject}
            alt={`The difference. ${verdict}.`}
          />
          <figcaption>Changed pixels are bright, on dim grey</figcaption>
        </figure>
      </div>
    </Card>
  );
}
