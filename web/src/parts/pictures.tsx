import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { caseParameters } from "../address";
import { usePicture } from "../api/loading";
import { route } from "../api/request";
import { formatAmount } from "../format";
import { Card } from "./basics";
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
  const query = { ...caseParameters(subject), against };
  const { value: url, error } = usePicture(route(`runs/${run}/picture`, query));
  const aspectRatio = subject.size.replace("x", " / ");
  return url ? (
    <img class="frame" src={url} alt={alt} style={style} />
  ) : (
    <div class="frame empty" style={{ aspectRatio }}>
      {error && `No picture: ${error.message}.`}
    </div>
  );
}

interface SliderProps {
  base: number;
  head: number;
  subject: Case;
  /** Null if the pictures cannot be compared. */
  changedPercent: number | null;
}

function describeChange(percent: number | null): string {
  if (percent === null) return "The pictures cannot be compared";
  return percent > 0
    ? `${formatAmount(percent)}% of the pixels differ`
    : "This case looks the same";
}

export function PictureSlider({ base, head, subject, changedPercent }: SliderProps): JSX.Element {
  const [percent, setPercent] = useState(50);
  const verdict = describeChange(changedPercent);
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
