// Cards that face the camera and animate themselves. Switches: FLAME, PUFF, PICTURE; else a glow.
// The output is premultiplied, so one blend mode both adds light and hides what is behind.
varying vec4 tint;
varying vec4 uv;  // xy runs from -1 to 1 across the card; zw scrolls through the noise

#ifdef VERTEX
uniform mat4 p3d_ModelMatrix, p3d_ViewProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform vec4 drift;  // in sizes: how far it rises, scatters and grows; then lives a second
attribute vec4 p3d_Vertex, p3d_Color;
attribute vec4 p3d_MultiTexCoord0;  // the corner, the size, and a random number

void main() {
    vec2 corner = p3d_MultiTexCoord0.xy;
    float size = p3d_MultiTexCoord0.z * length(p3d_ModelMatrix[0].xyz), seed = p3d_MultiTexCoord0.w;
    vec3 place = (p3d_ModelMatrix * p3d_Vertex).xyz;
    tint = p3d_Color * p3d_ColorScale;
    uv = vec4(corner, corner * 0.22 + seed * vec2(7.0, 13.0));
#ifdef PUFF
    float age = fract(eye.w * drift.w + seed);
    vec3 scatter = sin(seed * vec3(91.0, 57.0, 33.0) + age * 2.0) * vec3(1.0, 1.0, 0.3);
    place += size * age * (vec3(-0.3 * age, 0.1 * age, 1.0) * drift.x + scatter * drift.y);
    size *= 1.0 + age * drift.z;
    tint *= min(age * 7.0, 1.0) * (1.0 - age);
    uv.w -= age * 0.3;
#endif
    float away = distance(place, eye.xyz);
    vec3 look = (place - eye.xyz) / away;
    vec3 right = normalize(cross(look, vec3(0.0, 0.001, 1.0))), up = cross(right, look);
#ifdef FLAME
    up = vec3(0.0, 0.0, 1.0);
    corner = vec2(corner.x * 0.42, corner.y * 0.6 + 0.5);
    uv.w -= eye.w * 0.55;
    tint *= 1.0 - 0.6 * fog_at(place);
#elif defined(PUFF)
    tint.rgb = mix(tint.rgb, haze(look) * tint.a, fog_at(place) * 0.75);
    float shown = smoothstep(0.6, 1.6, away / size);
    tint *= shown;
    size *= step(0.01, shown);  // a puff around the camera would cost a whole screen to draw
#elif !defined(PICTURE)
    // Drawn nearer, so that a halo is not sliced by the thing that it surrounds.
    float pull = min(size * 0.5, away * 0.4);
    size = min(size, away * 0.45) * (1.0 - pull / away);
    tint *= 1.0 - 0.5 * fog_at(place);
    place -= look * pull;
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(place + (right * corner.x + up * corner.y) * size, 1.0);
}

#else
uniform sampler2D p3d_Texture0;

void main() {
#ifdef FLAME
    vec3 billow = texture2D(p3d_Texture0, uv.zw * vec2(1.3, 1.0)).rgb;
    float height = uv.y * 0.5 + 0.5;
    float across = (uv.x + (billow.g - 0.5) * height * 1.3) / (0.95 - 0.55 * height);
    float heat = (1.0 - across * across) * min(height * 7.0, 1.0) - height * (1.75 - 1.7 * billow.r);
    heat = clamp(heat, 0.0, 1.0) * min((1.0 - height) * 5.0, 1.0);
    gl_FragColor = tint * vec4(min(heat * vec3(3.2, 1.15, 0.0) + heat * heat * vec3(0.0, -0.25, 0.35), 1.0), min(heat * 2.0, 0.55));
#elif defined(PUFF)
    float body = max(1.0 - dot(uv.xy, uv.xy), 0.0);
    gl_FragColor = tint * body * clamp(body + texture2D(p3d_Texture0, uv.zw).r * 2.4 - 1.4, 0.0, 1.0);
#elif defined(PICTURE)
    vec4 paint = texture2D(p3d_Texture0, uv.xy * 0.5 + 0.5);
    gl_FragColor = tint * vec4(paint.rgb * paint.a, paint.a);
#else
    float spread = dot(uv.xy, uv.xy), body = max(1.0 - spread, 0.0);
    float core = 0.012 / (0.006 + spread);
    gl_FragColor = vec4((tint.rgb * (core + 0.2 * body) + tint.r * core * core * 0.12) * body, 0.0);
#endif
}
#endif
