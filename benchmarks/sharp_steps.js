// Immich's picture steps with the real sharp, on one thread. Prints the seconds that they took.
// Usage: node sharp_steps.js SCRATCH FILE...

const sharp = require("sharp");

sharp.concurrency(1);
sharp.cache({ files: 0 });
const [scratch, ...files] = process.argv.slice(2);
const pipeline = (input, size, raw) =>
  sharp(input, { failOn: "none", limitInputPixels: false, raw })
    .pipelineColorspace("srgb")
    .withIccProfile("srgb")
    .rotate()
    .resize(size, size, { fit: "outside", withoutEnlargement: true });

async function steps(file) {
  const { data, info } = await pipeline(file, 1440).raw().toBuffer({ resolveWithObject: true });
  await pipeline(data, 1440, info).jpeg({ quality: 80, chromaSubsampling: "4:4:4" }).toFile(`${scratch}/preview.jpg`);
  await pipeline(data, 250, info).webp({ quality: 80 }).toFile(`${scratch}/thumbnail.webp`);
}

(async () => {
  await steps(files[0]);
  const start = performance.now();
  for (const file of files) await steps(file);
  console.log((performance.now() - start) / 1000);
})();
